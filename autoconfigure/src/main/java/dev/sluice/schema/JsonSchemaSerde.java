package dev.sluice.schema;

import java.util.Map;

import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.common.serialization.Serde;

/**
 * A {@link JsonSchemaSerializer} with its {@link JsonSchemaDeserializer}, for Kafka
 * Streams.
 *
 * @param <T> the type of the rows
 */
public final class JsonSchemaSerde<T> implements Serde<T>, ClusterIdAware {

	private final JsonSchemaSerializer<T> serializer;

	private final JsonSchemaDeserializer<T> deserializer;

	/**
	 * Makes a serde that takes its settings from {@link #configure}, under Confluent's
	 * names.
	 */
	public JsonSchemaSerde() {
		this(new JsonSchemaSerializer<>(), new JsonSchemaDeserializer<>());
	}

	JsonSchemaSerde(JsonSchemaSerializer<T> serializer, JsonSchemaDeserializer<T> deserializer) {
		this.serializer = serializer;
		this.deserializer = deserializer;
	}

	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.serializer.configure(configs, isKey);
		this.deserializer.configure(configs, isKey);
	}

	@Override
	public void setClusterIdResolver(ClusterIdResolver resolver) {
		this.serializer.setClusterIdResolver(resolver);
		this.deserializer.setClusterIdResolver(resolver);
	}

	@Override
	public JsonSchemaSerializer<T> serializer() {
		return this.serializer;
	}

	@Override
	public JsonSchemaDeserializer<T> deserializer() {
		return this.deserializer;
	}

}
