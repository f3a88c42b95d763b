package dev.sluice.serde;

import java.util.function.Function;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as JSON, and {@code null} as a tombstone. It adds no header.
 *
 * @param <T> the type of the values
 */
public final class JsonSerializer<T> implements Serializer<T>, ConcurrentSerde {

	private final Function<T, byte[]> writer;

	/**
	 * Writes any type with the default mapper. Kafka calls this for a class name.
	 */
	public JsonSerializer() {
		// Only the codec of a value's own class writes it directly.
		this.writer = (value) -> JsonMapping.standard().codecFor(value.getClass()).write(value);
	}

	public JsonSerializer(JsonCodec<T> codec) {
		this.writer = codec::write;
	}

	@Override
	public byte @Nullable [] serialize(String topic, @Nullable T data) {
		try {
			return (data != null) ? this.writer.apply(data) : null;
		}
		catch (JsonException ex) {
			throw new SerializationException(ex.getMessage(), ex);
		}
	}

}
