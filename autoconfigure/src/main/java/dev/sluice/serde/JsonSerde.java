package dev.sluice.serde;

import org.apache.kafka.common.serialization.Serdes;

/**
 * A {@link JsonSerializer} with its {@link JsonDeserializer}, for Kafka Streams.
 *
 * @param <T> the type of the values
 */
public final class JsonSerde<T> extends Serdes.WrapperSerde<T> {

	public JsonSerde(Class<T> type) {
		this(JsonMapping.standard().codec(type));
	}

	public JsonSerde(JsonCodec<T> codec) {
		super(new JsonSerializer<>(codec), new JsonDeserializer<>(codec));
	}

}
