package dev.sluice.schema;

import dev.sluice.schema.internal.SerdeSettings;

/**
 * Writes JSON with the id of its schema, in Confluent's wire format. {@code null} stays a
 * tombstone, and a {@code byte[]} is taken to be JSON already. Make one with
 * {@link JsonSchemaFormat}, or name the class in a client's settings.
 *
 * @param <T> the type of the rows
 */
public final class JsonSchemaSerializer<T> extends RegistrySerializer<T> {

	/**
	 * Creates a serializer that takes its options from {@link #configure}, under
	 * Confluent's names.
	 */
	public JsonSchemaSerializer() {
		super(null);
	}

	JsonSchemaSerializer(JsonSchemaFormat<T> format) {
		super(format);
	}

	@Override
	protected JsonSchemaFormat<T> formatFrom(RegistryClient registry, SerdeSettings settings) {
		return JsonSchemaFormat.fromSettings(registry, settings);
	}

}
