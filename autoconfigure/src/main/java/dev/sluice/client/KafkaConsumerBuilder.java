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
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Builds one {@link KafkaConsumer} from settings and plug-in instances, by the rules of
 * {@link ClientBuilder}. A deserializer that is {@link ClusterIdAware} gets its resolver.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class KafkaConsumerBuilder<K, V> extends ClientBuilder<KafkaConsumerBuilder<K, V>, Consumer<?, ?>> {

	public KafkaConsumerBuilder(Map<String, ?> config) {
		super(config);
	}

	public KafkaConsumerBuilder(Properties config) {
		this(ConfigMaps.toMap(config));
	}

	public KafkaConsumerBuilder(ConsumerConfig config) {
		this(config.originals());
	}

	public KafkaConsumerBuilder<K, V> withKeyDeserializer(Deserializer<? extends K> deserializer) {
		return with(PluginType.KEY_DESERIALIZER, Plugin.owned(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withSharedKeyDeserializer(Deserializer<? extends K> deserializer) {
		return with(PluginType.KEY_DESERIALIZER, Plugin.shared(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withKeyDeserializerFactory(
			Supplier<? extends Deserializer<? extends K>> factory) {
		return with(PluginType.KEY_DESERIALIZER, Plugin.factory(factory));
	}

	public KafkaConsumerBuilder<K, V> withValueDeserializer(Deserializer<? extends V> deserializer) {
		return with(PluginType.VALUE_DESERIALIZER, Plugin.owned(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withSharedValueDeserializer(Deserializer<? extends V> deserializer) {
		return with(PluginType.VALUE_DESERIALIZER, Plugin.shared(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withValueDeserializerFactory(
			Supplier<? extends Deserializer<? extends V>> factory) {
		return with(PluginType.VALUE_DESERIALIZER, Plugin.factory(factory));
	}

	public KafkaConsumerBuilder<K, V> withInterceptors(
			List<? extends ConsumerInterceptor<? super K, ? super V>> interceptors) {
		interceptors.forEach(this::withInterceptor);
		return this;
	}

	public KafkaConsumerBuilder<K, V> withInterceptor(ConsumerInterceptor<? super K, ? super V> interceptor) {
		return with(PluginType.CONSUMER_INTERCEPTORS, Plugin.owned(interceptor));
	}

	public KafkaConsumerBuilder<K, V> withSharedInterceptor(ConsumerInterceptor<? super K, ? super V> interceptor) {
		return with(PluginType.CONSUMER_INTERCEPTORS, Plugin.shared(interceptor));
	}

	public KafkaConsumerBuilder<K, V> withInterceptorFactory(
			Supplier<? extends ConsumerInterceptor<? super K, ? super V>> factory) {
		return with(PluginType.CONSUMER_INTERCEPTORS, Plugin.factory(factory));
	}

	/**
	 * Builds the consumer, without waiting for a broker.
	 * @return the consumer, which the caller closes
	 * @throws IllegalStateException if this builder has built before
	 */
	public KafkaConsumer<K, V> build() {
		return create(ClientFactory::<K, V>consumer, (consumer) -> consumer);
	}

}
