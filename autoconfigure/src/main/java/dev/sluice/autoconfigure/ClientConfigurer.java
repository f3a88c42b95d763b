package dev.sluice.autoconfigure;

import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

import dev.sluice.client.ClientBuilder;
import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.PluginType;
import dev.sluice.serde.Format;
import dev.sluice.serde.JsonMapping;

/**
 * Configures client builders with the application's serdes, plug-in beans and
 * customizers, in that order. Each method checks the configuration at once, and returns a
 * callback to apply to each new builder.
 */
final class ClientConfigurer {

	private final ConfigurableListableBeanFactory beanFactory;

	private final PluginBeans beans;

	private final ClusterSettings clusters;

	private final SerdeChooser serdes;

	ClientConfigurer(ConfigurableListableBeanFactory beanFactory, ClusterSettings clusters) {
		this.beanFactory = beanFactory;
		this.beans = new PluginBeans(beanFactory);
		this.clusters = clusters;
		this.serdes = new SerdeChooser(this.beans, beanFactory.getBeanProvider(JsonMapping.class),
				beanFactory.getBeanProvider(FormatFactory.class));
	}

	Optional<Format<JsonNode>> keyFormat(Endpoint endpoint, boolean writes) {
		return this.serdes.keyFormat(endpoint, writes);
	}

	/** Configures a producer. Serde classes that are not selected leave the settings. */
	<K, V> Consumer<KafkaProducerBuilder<K, V>> producer(SerdeChooser.Use use, ResolvableType key, ResolvableType value,
			Endpoint endpoint, Map<String, Object> settings) {
		Optional<Plugin<Serializer<K>>> keys = this.serdes.choose(use, PluginType.KEY_SERIALIZER, key, endpoint,
				settings);
		Optional<Plugin<Serializer<V>>> values = this.serdes.choose(use, PluginType.VALUE_SERIALIZER, value, endpoint,
				settings);
		PluginBeans.Selection interceptors = interceptors(PluginType.PRODUCER_INTERCEPTORS, key, value, endpoint);
		String name = endpoint.beans().partitioner();
		PluginBeans.Selection partitioner = (name == null
				&& endpoint.properties().containsKey(PluginType.PARTITIONER.key())) ? PluginBeans.Selection.NONE
						: this.beans.single(PluginType.PARTITIONER, name, endpoint.toString());
		Consumer<KafkaProducerBuilder<K, V>> typed = (builder) -> {
			keys.ifPresent((it) -> it.giveTo(builder::withSharedKeySerializer, builder::withKeySerializerFactory));
			values
				.ifPresent((it) -> it.giveTo(builder::withSharedValueSerializer, builder::withValueSerializerFactory));
			interceptors.<ProducerInterceptor<K, V>>giveTo(builder::withSharedInterceptor,
					builder::withInterceptorFactory);
			partitioner.<Partitioner>giveTo(builder::withSharedPartitioner, builder::withPartitionerFactory);
		};
		return typed.andThen(untypedProducer(endpoint));
	}

	/** Configures a producer without serdes, interceptors or a partitioner. */
	<K, V> Consumer<KafkaProducerBuilder<K, V>> untypedProducer(Endpoint endpoint) {
		Consumer<ClientBuilder<?, ?>> common = common(endpoint);
		return (builder) -> {
			common.accept(builder);
			each(KafkaProducerBuilderCustomizer.class, (customizer) -> customizer.customize(builder));
		};
	}

	/** Configures a consumer. Serde classes that are not selected leave the settings. */
	<K, V> Consumer<KafkaConsumerBuilder<K, V>> consumer(SerdeChooser.Use use, ResolvableType key, ResolvableType value,
			Endpoint endpoint, Map<String, Object> settings) {
		Optional<Plugin<Deserializer<K>>> keys = this.serdes.choose(use, PluginType.KEY_DESERIALIZER, key, endpoint,
				settings);
		Optional<Plugin<Deserializer<V>>> values = this.serdes.choose(use, PluginType.VALUE_DESERIALIZER, value,
				endpoint, settings);
		PluginBeans.Selection interceptors = interceptors(PluginType.CONSUMER_INTERCEPTORS, key, value, endpoint);
		Consumer<ClientBuilder<?, ?>> common = common(endpoint);
		return (builder) -> {
			keys.ifPresent((it) -> it.giveTo(builder::withSharedKeyDeserializer, builder::withKeyDeserializerFactory));
			values.ifPresent(
					(it) -> it.giveTo(builder::withSharedValueDeserializer, builder::withValueDeserializerFactory));
			interceptors.<ConsumerInterceptor<K, V>>giveTo(builder::withSharedInterceptor,
					builder::withInterceptorFactory);
			common.accept(builder);
			each(KafkaConsumerBuilderCustomizer.class, (customizer) -> customizer.customize(builder));
		};
	}

	Consumer<KafkaAdminClientBuilder> admin(Endpoint endpoint) {
		Consumer<ClientBuilder<?, ?>> common = common(endpoint);
		return (builder) -> {
			common.accept(builder);
			each(KafkaAdminClientBuilderCustomizer.class, (customizer) -> customizer.customize(builder));
		};
	}

	PluginBeans.Selection interceptors(PluginType pluginType, ResolvableType key, ResolvableType value,
			Endpoint endpoint) {
		return this.beans.interceptors(pluginType, key, value, endpoint.beans().interceptors(), endpoint.toString());
	}

	/** Adds the metrics reporters and SASL handlers, which every kind of client has. */
	Consumer<ClientBuilder<?, ?>> common(Endpoint endpoint) {
		PluginBeans.Selection reporters = this.beans.reporters(endpoint.beans().reporters(), endpoint.toString());
		ClusterProperties.Sasl sasl = this.clusters.sasl(endpoint);
		PluginBeans.Selection login = handler(PluginType.SASL_LOGIN, sasl.loginCallbackHandler(), endpoint);
		PluginBeans.Selection client = handler(PluginType.SASL_CLIENT, sasl.clientCallbackHandler(), endpoint);
		return (builder) -> {
			reporters.<MetricsReporter>giveTo(builder::withSharedMetricsReporter, builder::withMetricsReporterFactory);
			login.<AuthenticateCallbackHandler>giveInstancesTo(builder::withSharedSaslLoginCallbackHandler,
					builder::withSaslLoginCallbackHandler);
			client.<AuthenticateCallbackHandler>giveInstancesTo(builder::withSharedSaslClientCallbackHandler,
					builder::withSaslClientCallbackHandler);
		};
	}

	private PluginBeans.Selection handler(PluginType pluginType, @Nullable String name, Endpoint endpoint) {
		return (name != null) ? this.beans.single(pluginType, name, "The cluster of " + endpoint)
				: PluginBeans.Selection.NONE;
	}

	<T> void each(Class<T> type, Consumer<T> action) {
		this.beanFactory.getBeanProvider(type).orderedStream().forEach(action);
	}

}
