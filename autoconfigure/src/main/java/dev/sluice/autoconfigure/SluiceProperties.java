package dev.sluice.autoconfigure;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

import dev.sluice.autoconfigure.internal.RelaxedNames;

/**
 * Sluice's clusters, sources and destinations.
 *
 * @param clusterId Id that the cluster of spring.kafka.* must have. A source or
 * destination that reaches another fails before it reads or writes.
 * @param sasl SASL callback handlers for the cluster of spring.kafka.*.
 * @param plugins Where plug-in beans are used.
 * @param json How rows are read and written as JSON.
 * @param clusters Further clusters, by name. They inherit nothing from spring.kafka.*.
 * @param sources Source beans, by bean name.
 * @param destinations Destination beans, by bean name.
 * @param lookups Lookup table beans, by bean name.
 * @param outbox The outbox and its relay.
 */
@ConfigurationProperties("sluice")
public record SluiceProperties(@Nullable String clusterId,
		@NestedConfigurationProperty @DefaultValue ClusterProperties.Sasl sasl, @DefaultValue PluginUse plugins,
		@DefaultValue Json json, @DefaultValue Map<String, ClusterProperties> clusters,
		@DefaultValue Map<String, SourceProperties> sources,
		@DefaultValue Map<String, DestinationProperties> destinations,
		@DefaultValue Map<String, LookupProperties> lookups,
		@NestedConfigurationProperty @DefaultValue OutboxProperties outbox) {

	public SluiceProperties {
		sources = RelaxedNames.withoutAliases(sources);
		destinations = RelaxedNames.withoutAliases(destinations);
		lookups = RelaxedNames.withoutAliases(lookups);
	}

	Set<String> namedPartitioners() {
		return this.destinations.values()
			.stream()
			.map(DestinationProperties::partitioner)
			.filter(Objects::nonNull)
			.collect(Collectors.toSet());
	}

	/**
	 * Where plug-in beans are used, beside Sluice's own clients.
	 *
	 * @param springKafka Whether interceptor, partitioner and reporter beans, and cluster
	 * id resolvers, also reach the clients of spring-kafka.
	 */
	public record PluginUse(@DefaultValue("true") boolean springKafka) {
	}

	/**
	 * How rows are read and written as JSON.
	 *
	 * @param directCodec Whether Sluice's own faster codec handles the classes for which
	 * it gives the same result as the mapper. If false, the mapper handles every row.
	 */
	public record Json(@DefaultValue("true") boolean directCodec) {
	}

}
