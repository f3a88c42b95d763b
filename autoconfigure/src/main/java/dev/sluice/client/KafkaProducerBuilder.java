package dev.sluice.client;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

import dev.sluice.client.internal.ClientFactory;
import dev.sluice.client.internal.ConfigMaps;
import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.PluginType;
import dev.sluice.serde.ClusterIdAware;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Builds one {@link KafkaProducer} from settings and plug-in instances, by the rules of
 * {@link ClientBuilder}. A serializer that is {@link ClusterIdAware} gets its resolver.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class KafkaProducerBuilder<K, V> extends ClientBuilder<KafkaProducerBuilder<K, V>, Producer<?, ?>> {

	public KafkaProducerBuilder(Map<String, ?> config) {
		super(config);
	}

	public KafkaProducerBuilder(Properties config) {
		this(ConfigMaps.toMap(config));
	}

	public KafkaProducerBuilder(ProducerConfig config) {
		this(config.originals());
	}

	public KafkaProducerBuilder<K, V> withKeySerializer(Serializer<? super K> serializer) {
		return with(PluginType.KEY_SERIALIZER, Plugin.owned(serializer));
	}

	public KafkaProducerBuilder<K, V> withSharedKeySerializer(Serializer<? super K> serializer) {
		return with(PluginType.KEY_SERIALIZER, Plugin.shared(serializer));
	}

	public KafkaProducerBuilder<K, V> withKeySerializerFactory(Supplier<? extends Serializer<? super K>> factory) {
		return with(PluginType.KEY_SERIALIZER, Plugin.factory(factory));
	}

	public KafkaProducerBuilder<K, V> withValueSerializer(Serializer<? super V> serializer) {
		return with(PluginType.VALUE_SERIALIZER, Plugin.owned(serializer));
	}

	public KafkaProducerBuilder<K, V> withSharedValueSerializer(Serializer<? super V> serializer) {
		return with(PluginType.VALUE_SERIALIZER, Plugin.shared(serializer));
	}

	public KafkaProducerBuilder<K, V> withValueSerializerFactory(Supplier<? extends Serializer<? super V>> factory) {
		return with(PluginType.VALUE_SERIALIZER, Plugin.factory(factory));
	}

	public KafkaProducerBuilder<K, V> withInterceptors(
			List<? extends ProducerInterceptor<? super K, ? super V>> interceptors) {
		interceptors.forEach(this::withInterceptor);
		return this;
	}

	public KafkaProducerBuilder<K, V> withInterceptor(ProducerInterceptor<? super K, ? super V> interceptor) {
		return with(PluginType.PRODUCER_INTERCEPTORS, Plugin.owned(interceptor));
	}

	public KafkaProducerBuilder<K, V> withSharedInterceptor(ProducerInterceptor<? super K, ? super V> interceptor) {
		return with(PluginType.PRODUCER_INTERCEPTORS, Plugin.shared(interceptor));
	}

	public KafkaProducerBuilder<K, V> withInterceptorFactory(
			Supplier<? extends ProducerInterceptor<? super K, ? super V>> factory) {
		return with(PluginType.PRODUCER_INTERCEPTORS, Plugin.factory(factory));
	}

	public KafkaProducerBuilder<K, V> withPartitioner(Partitioner partitioner) {
		return with(PluginType.PARTITIONER, Plugin.owned(partitioner));
	}

	public KafkaProducerBuilder<K, V> withSharedPartitioner(Partitioner partitioner) {
		return with(PluginType.PARTITIONER, Plugin.shared(partitioner));
	}

	public KafkaProducerBuilder<K, V> withPartitionerFactory(Supplier<? extends Partitioner> factory) {
		return with(PluginType.PARTITIONER, Plugin.factory(factory));
	}

	/**
	 * Builds the producer, without waiting for a broker.
	 * @return the producer, which the caller closes
	 * @throws IllegalStateException if this builder has built before
	 */
	public KafkaProducer<K, V> build() {
		return create(ClientFactory::<K, V>producer, (producer) -> producer);
	}

}
