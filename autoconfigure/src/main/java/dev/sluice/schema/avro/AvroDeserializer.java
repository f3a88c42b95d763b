package dev.sluice.schema.avro;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistryDeserializer;
import dev.sluice.schema.internal.SerdeSettings;

/**
 * Reads Avro whose schema is named by a prefix or a header. Neither the record nor its
 * schema ever picks a class to load. Create one with {@link AvroFormat}, or name the
 * class in a client's settings.
 *
 * @param <T> the type of the rows
 */
public final class AvroDeserializer<T> extends RegistryDeserializer<T> {

	/**
	 * Creates a deserializer that takes its options from {@link #configure}, under
	 * Confluent's names. Its rows are {@code GenericRecord} unless they name a type.
	 */
	public AvroDeserializer() {
		super(null);
	}

	AvroDeserializer(AvroFormat<T> format) {
		super(format);
	}

	@Override
	protected AvroFormat<T> formatFrom(RegistryClient registry, SerdeSettings settings) {
		return AvroFormat.fromSettings(registry, settings);
	}

}
