package dev.sluice.schema.protobuf;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistryDeserializer;
import dev.sluice.schema.internal.SerdeSettings;

/**
 * Reads Protobuf whose schema is named by a prefix or a header. Neither the record nor
 * its schema ever picks a class to load. Create one with {@link ProtobufFormat}, or name
 * the class in a client's settings.
 *
 * @param <T> the type of the rows
 */
public final class ProtobufDeserializer<T> extends RegistryDeserializer<T> {

	/**
	 * Creates a deserializer that takes its options from {@link #configure}, under
	 * Confluent's names. Its rows are {@code DynamicMessage} unless they name a type.
	 */
	public ProtobufDeserializer() {
		super(null);
	}

	ProtobufDeserializer(ProtobufFormat<T> format) {
		super(format);
	}

	@Override
	protected ProtobufFormat<T> formatFrom(RegistryClient registry, SerdeSettings settings) {
		return ProtobufFormat.fromSettings(registry, settings);
	}

}
