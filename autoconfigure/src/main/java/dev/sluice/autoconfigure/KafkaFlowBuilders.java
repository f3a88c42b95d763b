package dev.sluice.autoconfigure;

import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.PluginType;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.kafka.EndpointBuilder;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * Creates builders for sources and destinations that have everything a declared one has:
 * the cluster's settings and pinned id, the application's mapper, plug-in beans,
 * customizers and run listeners. The caller adds the topic and the rest. No method opens
 * a connection.
 */
public final class KafkaFlowBuilders {

	private final ClusterSettings clusters;

	private final ClientConfigurer clients;

	private final SluiceRuntime runtime;

	KafkaFlowBuilders(ClusterSettings clusters, ClientConfigurer clients, SluiceRuntime runtime) {
		this.clusters = clusters;
		this.clients = clients;
		this.runtime = runtime;
	}

	public <T> KafkaSource.Builder<T> source(Class<T> type, Endpoint endpoint) {
		return source((Type) type, endpoint);
	}

	/**
	 * Creates the builder of a source.
	 * @param <T> the type of the rows, which must match {@code type}
	 * @param type their type
	 * @param endpoint its name, cluster and beans
	 * @return a builder that still needs a topic, and a group unless one is inherited
	 * @throws SluiceConfigurationException if the endpoint names something unknown, or
	 * two beans match a setting that takes one
	 */
	public <T> KafkaSource.Builder<T> source(Type type, Endpoint endpoint) {
		ResolvableType rows = ResolvableType.forType(type);
		Map<String, Object> settings = this.clusters.consumer(endpoint);
		InheritedSerdes.adaptToSource(settings, PluginType.KEY_DESERIALIZER, endpoint);
		InheritedSerdes.adaptToSource(settings, PluginType.VALUE_DESERIALIZER, endpoint);
		// Selecting the serdes may remove their classes from the settings, so it comes
		// first.
		Consumer<KafkaConsumerBuilder<String, T>> consumer = this.clients.consumer(SerdeChooser.Use.FLOW, Generics.TEXT,
				rows, endpoint, settings);
		KafkaSource.Builder<T> builder = KafkaSource.builder(type);
		this.clients.keyFormat(endpoint, false).ifPresent(builder::keyFormat);
		return connect(builder, endpoint, settings).name(endpoint.name())
			.builderContext(consumer)
			.deadLetterContext(this.clients.untypedProducer(endpoint));
	}

	public <T> KafkaDestination.Builder<T> destination(Class<T> type, Endpoint endpoint) {
		return destination((Type) type, endpoint);
	}

	/**
	 * Creates the builder of a destination.
	 * @param <T> the type of the rows, which must match {@code type}
	 * @param type their type
	 * @param endpoint its name, cluster and beans
	 * @return a builder that still needs a topic
	 * @throws SluiceConfigurationException if the endpoint names something unknown, or
	 * two beans match a setting that takes one
	 */
	public <T> KafkaDestination.Builder<T> destination(Type type, Endpoint endpoint) {
		Map<String, Object> settings = this.clusters.producer(endpoint);
		if (!endpoint.properties().containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
			// An inherited id belongs to another producer, which each run would fence.
			settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
		}
		Consumer<KafkaProducerBuilder<String, T>> producer = this.clients.producer(SerdeChooser.Use.FLOW, Generics.TEXT,
				ResolvableType.forType(type), endpoint, settings);
		KafkaDestination.Builder<T> builder = KafkaDestination.builder(type);
		this.clients.keyFormat(endpoint, true).ifPresent(builder::keyFormat);
		return connect(builder, endpoint, settings).builderContext(producer);
	}

	/**
	 * Tells which group a source joins if its builder is given none.
	 * @param endpoint the source's cluster and properties
	 * @return the {@code group.id} of its settings, if they have one
	 */
	public @Nullable String inheritedGroupId(Endpoint endpoint) {
		Object group = this.clusters.consumer(endpoint).get(ConsumerConfig.GROUP_ID_CONFIG);
		return (group != null && !group.toString().isBlank()) ? group.toString() : null;
	}

	private <B extends EndpointBuilder<B>> B connect(B builder, Endpoint endpoint, Map<String, Object> settings) {
		Optional.ofNullable(this.clusters.clusterId(endpoint)).ifPresent(builder::clusterId);
		// Clients that share one of these collide in JMX, or fence each other.
		for (String identity : List.of(CommonClientConfigs.CLIENT_ID_CONFIG, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG)) {
			if (!endpoint.properties().containsKey(identity)) {
				settings.computeIfPresent(identity,
						(key, id) -> id + "-" + endpoint.name().replaceAll("[^\\w.-]", "-"));
			}
		}
		return builder.config(settings)
			.runtime(this.runtime)
			.mapping(this.runtime.mapping())
			.adminContext(this.clients.admin(endpoint));
	}

}
