package dev.sluice.schema;

/**
 * A serde of {@link JsonSchemaSerializer} and {@link JsonSchemaDeserializer}, for Kafka
 * Streams.
 *
 * @param <T> the type of the rows
 */
public final class JsonSchemaSerde<T> extends RegistrySerde<T, JsonSchemaSerializer<T>, JsonSchemaDeserializer<T>> {

	/**
	 * Creates a serde that takes its options from {@link #configure}, under Confluent's
	 * names.
	 */
	public JsonSchemaSerde() {
		this(new JsonSchemaSerializer<>(), new JsonSchemaDeserializer<>());
	}

	JsonSchemaSerde(JsonSchemaSerializer<T> serializer, JsonSchemaDeserializer<T> deserializer) {
		super(serializer, deserializer);
	}

}
