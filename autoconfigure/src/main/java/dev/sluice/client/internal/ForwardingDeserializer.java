package dev.sluice.client.internal;

import java.nio.ByteBuffer;
import java.util.Map;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Passes bytes to a deserializer instance.
 *
 * @param <T> the type of the values
 */
public final class ForwardingDeserializer<T> extends ForwardingSerde<Deserializer<T>> implements Deserializer<T> {

	@Override
	public void configure(Map<String, ?> settings, boolean isKey) {
		openInFactory(isKey ? PluginType.KEY_DESERIALIZER : PluginType.VALUE_DESERIALIZER, settings, isKey);
	}

	@Override
	void configureSerde(Deserializer<T> serde, Map<String, ?> settings, boolean isKey) {
		serde.configure(settings, isKey);
	}

	@Override
	public @Nullable T deserialize(String topic, byte @Nullable [] data) {
		return only().deserialize(topic, data);
	}

	@Override
	public @Nullable T deserialize(String topic, Headers headers, byte @Nullable [] data) {
		return only().deserialize(topic, headers, data);
	}

	@Override
	public @Nullable T deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
		return only().deserialize(topic, headers, data);
	}

}
