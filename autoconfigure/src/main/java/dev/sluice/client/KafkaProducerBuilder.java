package dev.sluice.client;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.serialization.Serializer;

import dev.sluice.client.internal.Assembly;
import dev.sluice.client.internal.ByteProducer;
import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.Settings;
import dev.sluice.client.internal.Slot;
import dev.sluice.serde.ClusterIdAware;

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
		this(Settings.toMap(config));
	}

	public KafkaProducerBuilder(ProducerConfig config) {
		this(config.originals());
	}

	public KafkaProducerBuilder<K, V> withKeySerializer(Serializer<? super K> serializer) {
		return with(Slot.KEY_SERIALIZER, Plugin.owned(serializer));
	}

	public KafkaProducerBuilder<K, V> withSharedKeySerializer(Serializer<? super K> serializer) {
		return with(Slot.KEY_SERIALIZER, Plugin.shared(serializer));
	}

	public KafkaProducerBuilder<K, V> withKeySerializerFactory(Supplier<? extends Serializer<? super K>> factory) {
		return with(Slot.KEY_SERIALIZER, Plugin.factory(factory));
	}

	public KafkaProducerBuilder<K, V> withValueSerializer(Serializer<? super V> serializer) {
		return with(Slot.VALUE_SERIALIZER, Plugin.owned(serializer));
	}

	public KafkaProducerBuilder<K, V> withSharedValueSerializer(Serializer<? super V> serializer) {
		return with(Slot.VALUE_SERIALIZER, Plugin.shared(serializer));
	}

	public KafkaProducerBuilder<K, V> withValueSerializerFactory(Supplier<? extends Serializer<? super V>> factory) {
		return with(Slot.VALUE_SERIALIZER, Plugin.factory(factory));
	}

	public KafkaProducerBuilder<K, V> withInterceptors(
			List<? extends ProducerInterceptor<? super K, ? super V>> interceptors) {
		interceptors.forEach(this::withInterceptor);
		return this;
	}

	public KafkaProducerBuilder<K, V> withInterceptor(ProducerInterceptor<? super K, ? super V> interceptor) {
		return with(Slot.PRODUCER_INTERCEPTORS, Plugin.owned(interceptor));
	}

	public KafkaProducerBuilder<K, V> withSharedInterceptor(ProducerInterceptor<? super K, ? super V> interceptor) {
		return with(Slot.PRODUCER_INTERCEPTORS, Plugin.shared(interceptor));
	}

	public KafkaProducerBuilder<K, V> withInterceptorFactory(
			Supplier<? extends ProducerInterceptor<? super K, ? super V>> factory) {
		return with(Slot.PRODUCER_INTERCEPTORS, Plugin.factory(factory));
	}

	public KafkaProducerBuilder<K, V> withPartitioner(Partitioner partitioner) {
		return with(Slot.PARTITIONER, Plugin.owned(partitioner));
	}

	public KafkaProducerBuilder<K, V> withSharedPartitioner(Partitioner partitioner) {
		return with(Slot.PARTITIONER, Plugin.shared(partitioner));
	}

	public KafkaProducerBuilder<K, V> withPartitionerFactory(Supplier<? extends Partitioner> factory) {
		return with(Slot.PARTITIONER, Plugin.factory(factory));
	}

	/**
	 * Builds the producer, without waiting for a broker.
	 * @return the producer, which the caller closes
	 * @throws IllegalStateException if this builder has built before
	 */
	public KafkaProducer<K, V> build() {
		return assemble(Assembly::<K, V>producer, (producer) -> producer);
	}

	/**
	 * Builds the producer of a destination, which calls the typed plug-ins itself. Not
	 * for applications.
	 * @return a producer of bytes, with the plug-ins beside it
	 */
	public ByteProducer<K, V> buildForBytes() {
		return assemble(Assembly::<K, V>byteProducer, ByteProducer::client);
	}

}
