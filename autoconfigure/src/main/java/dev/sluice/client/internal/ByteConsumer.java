package dev.sluice.client.internal;

import java.time.Duration;

import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * A consumer of bytes, with the typed plug-ins that a source calls itself. They are
 * configured, and close with the client.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 * @param client the Kafka consumer
 * @param keyDeserializer the deserializer of the keys, if the builder had one
 * @param valueDeserializer the deserializer of the values, if the builder had one
 * @param interceptor all interceptors as one, which logs what any of them throws
 * @param clusterId gives the id of the client's cluster
 */
public record ByteConsumer<K, V>(KafkaConsumer<byte[], byte[]> client, @Nullable Deserializer<K> keyDeserializer,
		@Nullable Deserializer<V> valueDeserializer, @Nullable ConsumerInterceptor<K, V> interceptor,
		ClusterIdResolver clusterId) implements AutoCloseable {

	public void close(Duration timeout) {
		this.client.close(CloseOptions.timeout(timeout));
	}

	@Override
	public void close() {
		this.client.close();
	}

}
