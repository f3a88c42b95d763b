package dev.sluice.schema.json;

import java.lang.reflect.Type;
import java.util.Arrays;

import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.OptionalDependency;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Reads JSON as rows of one type. It needs a record's schema only to validate it.
 *
 * @param <T> the type of the rows; {@code byte[]} is the JSON itself
 */
public final class JsonPayloadReader<T> implements PayloadReader<T> {

	private final @Nullable JsonCodec<T> codec;

	private final boolean validate;

	public JsonPayloadReader(Type type, JsonMapping mapping, boolean validate) {
		if (validate) {
			OptionalDependency.VALIDATOR.require();
		}
		this.codec = (type != byte[].class) ? mapping.codecFor(type) : null;
		this.validate = validate;
	}

	@Override
	public @Nullable Decoder<T> decoderWithoutSchema() {
		return this.validate ? null : (json, offset, length) -> read(json, offset, length, null, "");
	}

	@Override
	public Decoder<T> decoder(ResolvedSchema schema, String schemaName) {
		RowValidator validator = RowValidator.of(schema);
		return (json, offset, length) -> read(json, offset, length, validator, schemaName);
	}

	@SuppressWarnings("unchecked") // There is no codec only where T is byte[].
	private @Nullable T read(byte[] json, int offset, int length, @Nullable RowValidator validator, String schemaName) {
		try {
			if (validator != null) {
				validator.check(JsonSchemaText.parse(json, offset, length), schemaName, (name) -> false);
			}
			return (this.codec != null) ? this.codec.read(json, offset, length)
					: (T) Arrays.copyOfRange(json, offset, offset + length);
		}
		catch (JsonException ex) {
			// Without validation the schema's type is not looked up, so the bytes are the
			// only hint.
			throw new SerializationException(ex.getMessage() + JsonException.binaryAdvice(json, offset, length), ex);
		}
	}

}
