package dev.sluice.autoconfigure.streams;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

import dev.sluice.autoconfigure.DestinationProperties;
import dev.sluice.autoconfigure.SluiceProperties;
import dev.sluice.autoconfigure.SourceProperties;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Source;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonStream;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.LookupTable;

/**
 * Finds the sources, destinations and lookup tables that streams name, whether properties
 * declare them or the application defines them.
 */
final class ConnectorBeans {

	private final ConfigurableListableBeanFactory beans;

	private final SluiceProperties declared;

	ConnectorBeans(ConfigurableListableBeanFactory beans, SluiceProperties declared) {
		this.beans = beans;
		this.declared = declared;
	}

	Input source(DeclaredStream stream, String name) {
		String bean = beanName(stream, "source", "source", name, Source.class, "sluice.sources");
		return new Input(this.beans.getBean(bean, Source.class), rows(stream, "source", bean, Source.class),
				this.declared.sources().get(bean));
	}

	Output destination(DeclaredStream stream, String key, String name) {
		String bean = beanName(stream, key, key, name, Destination.class, "sluice.destinations");
		return new Output(this.beans.getBean(bean, Destination.class), rows(stream, key, bean, Destination.class),
				this.declared.destinations().get(bean));
	}

	@SuppressWarnings("unchecked") // The type of its rows is checked.
	Destination<DeadLetter> deadLetters(DeclaredStream stream, String name) {
		Output letters = destination(stream, "dead-letter-destination", name);
		if (letters.rows() != DeadLetter.class) {
			throw stream.mistake("sends dead letters to '" + name + "', which takes other rows",
					"Give the destination that %s names the type " + DeadLetter.class.getName() + ".",
					"dead-letter-destination");
		}
		return (Destination<DeadLetter>) letters.destination();
	}

	/** Returns the stream with the lookup tables that its processors name. */
	JsonStream withLookups(DeclaredStream stream) {
		JsonChain chain = stream.stream().chain();
		for (String name : chain.missingLookupTables()) {
			String bean = beanName(stream, "lookup table", "processors[*].table", name, LookupTable.class,
					"sluice.lookups");
			LookupTable<?> table = this.beans.getBean(bean, LookupTable.class);
			chain = chain.withLookup(name, table::get);
		}
		return stream.stream().withChain(chain);
	}

	private String beanName(DeclaredStream stream, String kind, String key, String name, Class<?> type,
			String declaredUnder) {
		Map<String, String> known = new TreeMap<>();
		Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(this.beans, type))
			.forEach((bean) -> known.put(bean, bean));
		return RelaxedNames.find(known, name)
			.orElseThrow(
					() -> stream
						.mistake("has the " + kind + " '" + name + "', which is unknown",
								"Declare it under " + declaredUnder
										+ (known.isEmpty() ? "." : ", or set %s to one of " + known.keySet() + "."),
								key));
	}

	private Type rows(DeclaredStream stream, String key, String bean, Class<?> type) {
		ResolvableType rows = this.beans.getMergedBeanDefinition(bean).getResolvableType().as(type).getGeneric(0);
		if (rows.resolve() == null) {
			throw stream.mistake("has the " + key + " '" + bean + "', whose type of rows is unknown",
					"Give the @Bean method that %s names a return type such as " + type.getSimpleName() + "<Order>.",
					key);
		}
		return rows.hasGenerics() ? resolved(rows).getType() : rows.toClass();
	}

	/** Replaces the type variable of a supertype by the type that it stands for. */
	private static ResolvableType resolved(ResolvableType type) {
		return type.hasGenerics()
				? ResolvableType.forClassWithGenerics(type.toClass(),
						Stream.of(type.getGenerics()).map(ConnectorBeans::resolved).toArray(ResolvableType[]::new))
				: ResolvableType.forClass(type.toClass());
	}

	/**
	 * What a stream reads.
	 *
	 * @param source the source
	 * @param rows the type of its rows
	 * @param properties its entry under {@code sluice.sources}, if it has one
	 */
	record Input(Source<?> source, Type rows, @Nullable SourceProperties properties) {

		boolean isTopic() {
			return this.source instanceof KafkaSource;
		}

	}

	/**
	 * What a stream writes.
	 *
	 * @param destination the destination
	 * @param rows the type of its rows
	 * @param properties its entry under {@code sluice.destinations}, if it has one
	 */
	record Output(Destination<?> destination, Type rows, @Nullable DestinationProperties properties) {
	}

}
