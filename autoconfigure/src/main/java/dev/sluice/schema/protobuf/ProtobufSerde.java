package dev.sluice.schema.protobuf;

import dev.sluice.schema.RegistrySerde;

/**
 * A serde of {@link ProtobufSerializer} and {@link ProtobufDeserializer}, for Kafka
 * Streams.
 *
 * @param <T> the type of the rows
 */
public final class ProtobufSerde<T> extends RegistrySerde<T, ProtobufSerializer<T>, ProtobufDeserializer<T>> {

	/**
	 * Creates a serde that takes its options from {@link #configure}, under Confluent's
	 * names.
	 */
	public ProtobufSerde() {
		this(new ProtobufSerializer<>(), new ProtobufDeserializer<>());
	}

	ProtobufSerde(ProtobufSerializer<T> serializer, ProtobufDeserializer<T> deserializer) {
		super(serializer, deserializer);
	}

}
