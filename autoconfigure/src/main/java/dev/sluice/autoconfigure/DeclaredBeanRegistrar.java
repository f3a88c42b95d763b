package dev.sluice.autoconfigure;

import java.util.Objects;
import java.util.stream.Stream;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Conventions;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.internal.UnknownProperties;
import dev.sluice.file.FileDestination;
import dev.sluice.file.FileSource;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.LookupTable;

/**
 * Defines a bean, with its full generic type, for each declared source, destination and
 * lookup table. The definitions name a factory method and hold no code, so Spring AOT can
 * write them out.
 */
class DeclaredBeanRegistrar implements ImportBeanDefinitionRegistrar {

	private final Environment environment;

	private final ClassLoader classLoader;

	DeclaredBeanRegistrar(Environment environment, ClassLoader classLoader) {
		this.classLoader = classLoader;
		this.environment = environment;
	}

	@Override
	public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
		// Names are checked first. A misspelt 'type' key would otherwise show only as a
		// bean that cannot be injected.
		SluiceProperties properties = UnknownProperties.bindChecked(this.environment);
		if (properties.outbox().enabled()) {
			requireJdbc("sluice.outbox");
		}
		properties.sources()
			.forEach((name, source) -> register(registry, name, SourceProperties.prefix(name), "source",
					ResolvableType.forClassWithGenerics(sourceClass(name, source), source.rowType())));
		properties.destinations()
			.forEach((name, destination) -> register(registry, name, DestinationProperties.prefix(name), "destination",
					ResolvableType.forClassWithGenerics(destinationClass(name, destination), destination.rowType())));
		properties.lookups()
			.forEach((name, lookup) -> register(registry, name, LookupProperties.prefix(name), "lookup",
					ResolvableType.forClassWithGenerics(LookupTable.class, lookup.rowType())));
		// So that a parameter named paidOrders gets the bean "paid-orders".
		Stream.of(properties.sources(), properties.destinations(), properties.lookups())
			.flatMap((entries) -> entries.keySet().stream())
			.forEach((name) -> {
				String alias = Conventions.attributeNameToPropertyName(name);
				if (!registry.isBeanNameInUse(alias)) {
					registry.registerAlias(name, alias);
				}
			});
	}

	private Class<?> sourceClass(String name, SourceProperties source) {
		return switch (source.kind(name)) {
			case QUERY -> {
				requireJdbc(SourceProperties.prefix(name));
				yield JdbcSource.class;
			}
			case PATH -> {
				requireCsvParser(SourceProperties.prefix(name), source);
				yield FileSource.class;
			}
			default -> KafkaSource.class;
		};
	}

	private Class<?> destinationClass(String name, DestinationProperties destination) {
		return switch (destination.kind(name)) {
			case TABLE, SQL -> {
				requireJdbc(DestinationProperties.prefix(name));
				yield JdbcDestination.class;
			}
			case DIRECTORY -> FileDestination.class;
			default -> KafkaDestination.class;
		};
	}

	private void requireJdbc(String prefix) {
		if (!ClassUtils.isPresent("org.springframework.jdbc.core.JdbcTemplate", this.classLoader)) {
			throw new SluiceConfigurationException(
					prefix + " needs a database, but spring-jdbc is not on the class path.",
					"Add spring-boot-starter-jdbc and the database's driver.");
		}
	}

	/** The files of a folder may turn out to be CSV too, which then fails their run. */
	private void requireCsvParser(String prefix, SourceProperties source) {
		boolean csv = StringUtils.hasLength(source.format()) ? source.format().equalsIgnoreCase("csv")
				: Stream.of(source.path(), source.glob())
					.anyMatch((name) -> name != null && name.matches("(?i).*\\.[ct]sv(\\.gz)?"));
		if (csv && !ClassUtils.isPresent("de.siegmar.fastcsv.reader.CsvReader", this.classLoader)) {
			throw new SluiceConfigurationException(prefix + " reads CSV, but FastCSV is not on the class path.",
					"Add de.siegmar:fastcsv, which comes with sluice-spring-boot-starter.");
		}
	}

	private static void register(BeanDefinitionRegistry registry, String name, String prefix, String method,
			ResolvableType type) {
		if (registry.containsBeanDefinition(name)) {
			throw new SluiceConfigurationException(
					"%s declares the bean '%s', but that name is taken by %s.".formatted(prefix, name,
							Objects.requireNonNullElse(registry.getBeanDefinition(name).getResourceDescription(),
									"another bean")),
					"Rename one of them. The name of a source, destination or lookup table need not be its topic's.");
		}
		RootBeanDefinition definition = new RootBeanDefinition();
		definition.setTargetType(type);
		definition.setFactoryBeanName(DeclaredBeanFactory.BEAN_NAME);
		definition.setUniqueFactoryMethodName(method);
		definition.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
		definition.setResourceDescription(prefix);
		registry.registerBeanDefinition(name, definition);
	}

}
