package dev.sluice.autoconfigure;

import java.util.Map;

import org.springframework.beans.factory.ObjectProvider;

import dev.sluice.autoconfigure.internal.DatabaseConnectors;
import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.kafka.LookupTable;

/**
 * Creates the source, destination and lookup table beans that
 * {@link DeclaredBeanRegistrar} defines.
 */
final class DeclaredBeanFactory {

	static final String BEAN_NAME = "sluiceDeclaredBeanFactory";

	private final SluiceProperties properties;

	private final TopicConnectors topics;

	private final SluiceRuntime runtime;

	private final ObjectProvider<DatabaseConnectors> databases;

	DeclaredBeanFactory(SluiceProperties properties, TopicConnectors topics, SluiceRuntime runtime,
			ObjectProvider<DatabaseConnectors> databases) {
		this.properties = properties;
		this.topics = topics;
		this.runtime = runtime;
		this.databases = databases;
	}

	Source<?> source(String name) {
		String prefix = SourceProperties.prefix(name);
		SourceProperties source = entry(this.properties.sources(), name, prefix);
		return switch (source.kind(name)) {
			case QUERY -> this.databases.getObject().source(prefix, source, this.runtime);
			case PATH -> FileConnectors.source(prefix, source, this.runtime);
			default -> this.topics.source(name, source);
		};
	}

	Destination<?> destination(String name) {
		String prefix = DestinationProperties.prefix(name);
		DestinationProperties destination = entry(this.properties.destinations(), name, prefix);
		return switch (destination.kind(name)) {
			case TABLE, SQL -> this.databases.getObject().destination(prefix, destination);
			case DIRECTORY -> FileConnectors.destination(prefix, destination, this.runtime);
			default -> this.topics.destination(name, destination);
		};
	}

	LookupTable<?> lookup(String name) {
		return this.topics.lookup(name, entry(this.properties.lookups(), name, LookupProperties.prefix(name)));
	}

	/** Spring AOT may have defined the bean from properties that are gone by now. */
	private static <P> P entry(Map<String, P> entries, String name, String prefix) {
		P entry = entries.get(name);
		if (entry == null) {
			throw SluiceConfigurationException.missing(prefix, "what it was when the application was built");
		}
		return entry;
	}

}
