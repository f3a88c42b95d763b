package dev.sluice.serde;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as JSON, and {@code null} as a tombstone. It adds no header.
 *
 * @param <T> the type of the values
 */
public final class JsonSerializer<T> implements Serializer<T>, ConcurrentSerde {

	private final JsonCodec<T> codec;

	/**
	 * Writes any type with the default mapper. Kafka calls this for a class name.
	 */
	public JsonSerializer() {
		this(JsonMapping.standard().codecFor(Object.class));
	}

	public JsonSerializer(JsonCodec<T> codec) {
		this.codec = codec;
	}

	@Override
	public byte @Nullable [] serialize(String topic, @Nullable T data) {
		try {
			return (data != null) ? this.codec.write(data) : null;
		}
		catch (JsonException ex) {
			throw new SerializationException(ex.getMessage(), ex);
		}
	}

}
