package dev.sluice.schema;

import java.lang.reflect.Type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.SerdeSettings;
import dev.sluice.schema.json.JsonPayloadReader;
import dev.sluice.schema.json.JsonPayloadWriter;
import dev.sluice.schema.json.JsonSchemaSettings;
import dev.sluice.schema.json.JsonSchemaText;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.config.ConfigException;

/**
 * Reads and writes rows of one type as JSON whose JSON Schema is in a registry.
 * <p>
 * By default a serializer registers the schema of the rows' class, and validates each
 * row. Rows that have no class to describe ({@link JsonNode}, a map, or {@code byte[]}
 * that holds JSON) are written with the subject's latest schema. By default a
 * deserializer does not validate, and then never calls the registry.
 *
 * @param <T> the type of the rows
 */
public final class JsonSchemaFormat<T> extends RegistryFormat<T, JsonSchemaFormat<T>> {

	private final Type type;

	private JsonMapping mapping = JsonMapping.standard();

	private boolean validateWrites = true;

	private boolean validateReads;

	private JsonSchemaFormat(RegistryClient registry, Type type) {
		super(registry, "JSON");
		this.type = type;
	}

	public static <T> JsonSchemaFormat<T> of(RegistryClient registry, Class<T> type) {
		return ofType(registry, type);
	}

	/**
	 * Creates a format for a type that may be generic.
	 * @param <T> the type of the rows, which is not checked against {@code type}
	 * @param registry the registry
	 * @param type the type
	 * @return the format
	 */
	public static <T> JsonSchemaFormat<T> ofType(RegistryClient registry, Type type) {
		return new JsonSchemaFormat<>(registry, type);
	}

	/** Creates the format for a serde that a Kafka client's settings name. */
	static <T> JsonSchemaFormat<T> fromSettings(RegistryClient registry, SerdeSettings settings) {
		String prefix = "json." + settings.part();
		JsonSchemaFormat<T> format = ofType(registry,
				settings.writes() ? Object.class : settings.type(prefix + ".type").orElse(JsonNode.class));
		if (settings.writes()) {
			JsonSchemaSettings.refuseUnsupportedForWriting(settings);
			settings.text(prefix + ".schema").ifPresent(format::schema);
		}
		settings.flag("json.fail.invalid.schema").ifPresent((on) -> format.validateWrites(on).validateReads(on));
		return format;
	}

	/**
	 * Replaces the default mapper. A generated schema describes what this one writes.
	 * @param mapping the mapper
	 * @return this format
	 */
	public JsonSchemaFormat<T> mapping(JsonMapping mapping) {
		this.mapping = mapping;
		return this;
	}

	@Override
	public JsonSchemaFormat<T> schema(String text, SchemaReference... references) {
		return super.schema(JsonSchemaText.compact(text), references);
	}

	/**
	 * Sets whether each row that is written is checked against its schema.
	 * @param validate {@code true} by default
	 * @return this format
	 */
	public JsonSchemaFormat<T> validateWrites(boolean validate) {
		this.validateWrites = validate;
		return this;
	}

	/**
	 * Sets whether each row that is read is checked against the schema its record names.
	 * @param validate {@code false} by default
	 * @return this format
	 */
	public JsonSchemaFormat<T> validateReads(boolean validate) {
		this.validateReads = validate;
		return this;
	}

	/**
	 * Creates a serializer, without calling the registry.
	 * @return a new serializer
	 * @throws ConfigException if the options contradict each other, or need a library
	 * that is missing
	 */
	@Override
	public JsonSchemaSerializer<T> serializer() {
		return new JsonSchemaSerializer<>(this);
	}

	@Override
	public JsonSchemaDeserializer<T> deserializer() {
		return new JsonSchemaDeserializer<>(this);
	}

	public JsonSchemaSerde<T> serde() {
		return new JsonSchemaSerde<>(serializer(), deserializer());
	}

	@Override
	protected JsonSchemaFormat<T> self() {
		return this;
	}

	@Override
	protected PayloadWriter<T> payloadWriter(boolean generatesSchemas) {
		return new JsonPayloadWriter<>(this.type, this.mapping, this.validateWrites, generatesSchemas);
	}

	@Override
	protected PayloadReader<T> payloadReader() {
		return new JsonPayloadReader<>(this.type, this.mapping, this.validateReads);
	}

}
