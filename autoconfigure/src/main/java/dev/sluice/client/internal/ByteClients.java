package dev.sluice.client.internal;

import java.util.LinkedHashMap;
import java.util.Map;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Builds the clients of sources and destinations. They send and receive bytes, and Sluice
 * calls the builder's serdes, interceptors and partitioner itself, on its worker threads.
 */
public final class ByteClients {

	private ByteClients() {
	}

	public static <K, V> ByteProducer<K, V> producer(KafkaProducerBuilder<K, V> builder) {
		return builder.create(ClientFactory::<K, V>byteProducer, ByteProducer::client);
	}

	/** Builds a consumer whose values first pass through the given deserializer. */
	public static <K, V> ByteConsumer<K, V> consumer(KafkaConsumerBuilder<K, V> builder, Deserializer<byte[]> values) {
		return builder.create((settings, plugins) -> ClientFactory.<K, V>byteConsumer(settings, plugins, values),
				ByteConsumer::client);
	}

	/**
	 * Returns a copy of the builder's settings with which another client logs in through
	 * the same SASL handler instances. That client must close before the builder's does.
	 */
	public static Map<String, Object> settingsWithLogin(ClientDefinition<?> builder) {
		Map<String, Object> copy = new LinkedHashMap<>(builder.settings);
		builder.plugins.install(copy, PluginType.SASL_LOGIN, PluginType.SASL_CLIENT);
		return copy;
	}

}
