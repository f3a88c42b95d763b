package dev.sluice.schema.protobuf;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistrySerializer;
import dev.sluice.schema.internal.SerdeSettings;

/**
 * Writes Protobuf with the id of its schema, in Confluent's wire format. {@code null}
 * stays a tombstone. Create one with {@link ProtobufFormat}, or name the class in a
 * client's settings.
 *
 * @param <T> the type of the rows
 */
public final class ProtobufSerializer<T> extends RegistrySerializer<T> {

	/**
	 * Creates a serializer that takes its options from {@link #configure}, under
	 * Confluent's names.
	 */
	public ProtobufSerializer() {
		super(null);
	}

	ProtobufSerializer(ProtobufFormat<T> format) {
		super(format);
	}

	@Override
	protected ProtobufFormat<T> formatFrom(RegistryClient registry, SerdeSettings settings) {
		return ProtobufFormat.fromSettings(registry, settings);
	}

}
