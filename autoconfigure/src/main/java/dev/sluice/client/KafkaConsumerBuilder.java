package dev.sluice.client;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.Deserializer;

import dev.sluice.client.internal.Assembly;
import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.Settings;
import dev.sluice.client.internal.Slot;
import dev.sluice.serde.ClusterIdAware;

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
		this(Settings.toMap(config));
	}

	public KafkaConsumerBuilder(ConsumerConfig config) {
		this(config.originals());
	}

	public KafkaConsumerBuilder<K, V> withKeyDeserializer(Deserializer<? extends K> deserializer) {
		return with(Slot.KEY_DESERIALIZER, Plugin.owned(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withSharedKeyDeserializer(Deserializer<? extends K> deserializer) {
		return with(Slot.KEY_DESERIALIZER, Plugin.shared(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withKeyDeserializerFactory(
			Supplier<? extends Deserializer<? extends K>> factory) {
		return with(Slot.KEY_DESERIALIZER, Plugin.factory(factory));
	}

	public KafkaConsumerBuilder<K, V> withValueDeserializer(Deserializer<? extends V> deserializer) {
		return with(Slot.VALUE_DESERIALIZER, Plugin.owned(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withSharedValueDeserializer(Deserializer<? extends V> deserializer) {
		return with(Slot.VALUE_DESERIALIZER, Plugin.shared(deserializer));
	}

	public KafkaConsumerBuilder<K, V> withValueDeserializerFactory(
			Supplier<? extends Deserializer<? extends V>> factory) {
		return with(Slot.VALUE_DESERIALIZER, Plugin.factory(factory));
	}

	public KafkaConsumerBuilder<K, V> withInterceptors(
			List<? extends ConsumerInterceptor<? super K, ? super V>> interceptors) {
		interceptors.forEach(this::withInterceptor);
		return this;
	}

	public KafkaConsumerBuilder<K, V> withInterceptor(ConsumerInterceptor<? super K, ? super V> interceptor) {
		return with(Slot.CONSUMER_INTERCEPTORS, Plugin.owned(interceptor));
	}

	public KafkaConsumerBuilder<K, V> withSharedInterceptor(ConsumerInterceptor<? super K, ? super V> interceptor) {
		return with(Slot.CONSUMER_INTERCEPTORS, Plugin.shared(interceptor));
	}

	public KafkaConsumerBuilder<K, V> withInterceptorFactory(
			Supplier<? extends ConsumerInterceptor<? super K, ? super V>> factory) {
		return with(Slot.CONSUMER_INTERCEPTORS, Plugin.factory(factory));
	}

	/**
	 * Builds the consumer, without waiting for a broker.
	 * @return the consumer, which the caller closes
	 * @throws IllegalStateException if this builder has built before
	 */
	public KafkaConsumer<K, V> build() {
		return assemble(Assembly::<K, V>consumer, (consumer) -> consumer);
	}

	/**
	 * Builds the consumer of a source, which calls the typed plug-ins itself. Not for
	 * applications.
	 * @param wire the real consumer's value deserializer
	 * @return a consumer of bytes, with the plug-ins beside it
	 */
	public ByteConsumer<K, V> buildForBytes(Deserializer<byte[]> wire) {
		return assemble((settings, plugins) -> Assembly.<K, V>byteConsumer(settings, plugins, wire),
				ByteConsumer::client);
	}

}
