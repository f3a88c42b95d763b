package dev.sluice.client.internal;

import java.time.Duration;

import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * A producer of bytes, with the typed plug-ins that a destination calls itself. They are
 * configured, and close with the client.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 * @param client the Kafka producer
 * @param keySerializer the serializer of the keys, if the builder had one
 * @param valueSerializer the serializer of the values, if the builder had one
 * @param interceptor all interceptors as one, which logs what any of them throws
 * @param partitioner the partitioner, if the builder had one
 * @param clusterId gives the id of the client's cluster
 */
public record ByteProducer<K, V>(KafkaProducer<byte[], byte[]> client, @Nullable Serializer<K> keySerializer,
		@Nullable Serializer<V> valueSerializer, @Nullable ProducerInterceptor<K, V> interceptor,
		@Nullable Partitioner partitioner, ClusterIdResolver clusterId) implements AutoCloseable {

	public void close(Duration timeout) {
		this.client.close(timeout);
	}

	@Override
	public void close() {
		this.client.close();
	}

}
