package dev.sluice.client.internal;

import java.time.Duration;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.serde.ClusterIdResolver;

/**
 * A producer of bytes, with the typed plug-ins that its user calls. They are configured,
 * and close with the client.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 * @param client the real producer
 * @param keySerializer the given or named serializer itself
 * @param valueSerializer the given or named serializer itself
 * @param interceptor all interceptors as one, which logs what any of them throws
 * @param partitioner the given or named partitioner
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
