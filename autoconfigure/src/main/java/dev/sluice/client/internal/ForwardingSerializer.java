package dev.sluice.client.internal;

import java.util.Map;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Passes values to a serializer instance.
 *
 * @param <T> the type of the values
 */
public final class ForwardingSerializer<T> extends ForwardingSerde<Serializer<T>> implements Serializer<T> {

	@Override
	public void configure(Map<String, ?> settings, boolean isKey) {
		openInFactory(isKey ? PluginType.KEY_SERIALIZER : PluginType.VALUE_SERIALIZER, settings, isKey);
	}

	@Override
	void configureSerde(Serializer<T> serde, Map<String, ?> settings, boolean isKey) {
		serde.configure(settings, isKey);
	}

	@Override
	public byte @Nullable [] serialize(String topic, @Nullable T data) {
		return only().serialize(topic, data);
	}

	@Override
	public byte @Nullable [] serialize(String topic, Headers headers, @Nullable T data) {
		return only().serialize(topic, headers, data);
	}

}
