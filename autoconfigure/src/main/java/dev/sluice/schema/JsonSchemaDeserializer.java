package dev.sluice.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schema.internal.SerdeSettings;

/**
 * Reads JSON whose schema is named by a prefix or a header, as one type: neither the
 * record nor its schema ever picks the class. Make one with {@link JsonSchemaFormat}, or
 * name the class in a client's settings.
 *
 * @param <T> the type of the rows; {@code byte[]} gives the JSON itself
 */
public final class JsonSchemaDeserializer<T> extends RegistryDeserializer<T> {

	/**
	 * Creates a deserializer that takes its options from {@link #configure}, under
	 * Confluent's names. Its rows are {@link JsonNode} unless they name a type.
	 */
	public JsonSchemaDeserializer() {
		super(null);
	}

	JsonSchemaDeserializer(JsonSchemaFormat<T> format) {
		super(format);
	}

	@Override
	protected JsonSchemaFormat<T> formatFrom(RegistryClient registry, SerdeSettings settings) {
		return JsonSchemaFormat.fromSettings(registry, settings);
	}

}
