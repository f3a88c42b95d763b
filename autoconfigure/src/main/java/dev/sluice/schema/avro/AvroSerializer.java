package dev.sluice.schema.avro;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistrySerializer;
import dev.sluice.schema.internal.SerdeSettings;

/**
 * Writes Avro with the id of its schema, in Confluent's wire format. {@code null} stays a
 * tombstone. Create one with {@link AvroFormat}, or name the class in a client's
 * settings.
 *
 * @param <T> the type of the rows
 */
public final class AvroSerializer<T> extends RegistrySerializer<T> {

	/**
	 * Creates a serializer that takes its options from {@link #configure}, under
	 * Confluent's names.
	 */
	public AvroSerializer() {
		super(null);
	}

	AvroSerializer(AvroFormat<T> format) {
		super(format);
	}

	@Override
	protected AvroFormat<T> formatFrom(RegistryClient registry, SerdeSettings settings) {
		return AvroFormat.fromSettings(registry, settings);
	}

}
