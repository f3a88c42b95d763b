package dev.sluice.autoconfigure;

import java.util.Objects;
import java.util.stream.Stream;

import dev.sluice.autoconfigure.internal.UnknownProperties;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Conventions;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Defines a bean, with its full generic type, for each declared source and destination.
 * The definitions name a factory method and hold no code, so Spring AOT can write them
 * out.
 */
class DeclaredBeanRegistrar implements ImportBeanDefinitionRegistrar {

	private final Environment environment;

	DeclaredBeanRegistrar(Environment environment) {
		this.environment = environment;
	}

	@Override
	public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
		// Names are checked first. A misspelt 'type' key would otherwise show only as a
		// bean that cannot be injected.
		SluiceProperties properties = UnknownProperties.bindChecked(this.environment);
		properties.sources()
			.forEach((name, source) -> register(registry, name, SourceProperties.prefix(name), "source",
					ResolvableType.forClassWithGenerics(KafkaSource.class, source.rowType())));
		properties.destinations()
			.forEach((name, destination) -> register(registry, name, DestinationProperties.prefix(name), "destination",
					ResolvableType.forClassWithGenerics(KafkaDestination.class, destination.rowType())));
		// So that a parameter named paidOrders gets the bean "paid-orders".
		Stream.concat(properties.sources().keySet().stream(), properties.destinations().keySet().stream())
			.forEach((name) -> {
				String alias = Conventions.attributeNameToPropertyName(name);
				if (!registry.isBeanNameInUse(alias)) {
					registry.registerAlias(name, alias);
				}
			});
	}

	private static void register(BeanDefinitionRegistry registry, String name, String prefix, String method,
			ResolvableType type) {
		if (registry.containsBeanDefinition(name)) {
			throw new SluiceConfigurationException(
					"%s declares the bean '%s', but that name is taken by %s.".formatted(prefix, name,
							Objects.requireNonNullElse(registry.getBeanDefinition(name).getResourceDescription(),
									"another bean")),
					"Rename one of them. The name of a source or destination need not be its topic's.");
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
