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

	private static final String FRAMED = ". It starts with a Schema Registry id: read it with 'format: json-schema'";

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
		try {
			return (data != null) ? this.codec.read(data) : null;
		}
		catch (JsonException ex) {
			boolean framed = data != null && data.length >= 5 && data[0] == 0;
			throw new SerializationException(ex.getMessage() + (framed ? FRAMED : ""), ex);
		}
	}

}
