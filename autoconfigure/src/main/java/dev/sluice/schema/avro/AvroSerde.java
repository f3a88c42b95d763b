package dev.sluice.schema.avro;

import dev.sluice.schema.RegistrySerde;

/**
 * A serde of {@link AvroSerializer} and {@link AvroDeserializer}, for Kafka Streams.
 *
 * @param <T> the type of the rows
 */
public final class AvroSerde<T> extends RegistrySerde<T, AvroSerializer<T>, AvroDeserializer<T>> {

	/**
	 * Creates a serde that takes its options from {@link #configure}, under Confluent's
	 * names.
	 */
	public AvroSerde() {
		this(new AvroSerializer<>(), new AvroDeserializer<>());
	}

	AvroSerde(AvroSerializer<T> serializer, AvroDeserializer<T> deserializer) {
		super(serializer, deserializer);
	}

}
