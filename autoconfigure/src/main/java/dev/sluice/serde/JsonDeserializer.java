package dev.sluice.serde;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads exactly one JSON value as one type. No header ever picks the class.
 *
 * @param <T> the type of the values
 */
public final class JsonDeserializer<T> implements Deserializer<T>, ConcurrentSerde {

	private final JsonCodec<T> codec;

	/**
	 * Reads {@link JsonNode} values. Kafka calls this for a class name.
	 */
	public JsonDeserializer() {
		this(JsonMapping.standard().codecFor(JsonNode.class));
	}

	public JsonDeserializer(Class<T> type) {
		this(JsonMapping.standard().codec(type));
	}

	public JsonDeserializer(JsonCodec<T> codec) {
		this.codec = codec;
	}

	@Override
	public @Nullable T deserialize(String topic, byte @Nullable [] data) {
		if (data == null) {
			return null;
		}
		try {
			return this.codec.read(data);
		}
		catch (JsonException ex) {
			JsonException explained = ex.explainingSchemaId(data, 0, data.length);
			throw new SerializationException(explained.getMessage(), explained);
		}
	}

}
