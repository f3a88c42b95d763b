package dev.sluice.schema.avro;

import java.util.Optional;

import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;
import dev.sluice.serde.JsonMapping;

/**
 * Writes one Avro value from plain JSON or from Java records, collections and single
 * values. An instance is compiled for one schema and is thread-safe.
 */
@FunctionalInterface
interface ValueWriter {

	/**
	 * Writes a value that is neither {@code null} nor wrapped in a JSON node or an
	 * {@code Optional}.
	 */
	void writePresent(Object value, AvroOutput out, int depth);

	default void writeNull(AvroOutput out) {
		throw new MismatchException("must not be null");
	}

	/** Writes any value. It is static to save each value a virtual call. */
	static void write(ValueWriter writer, @Nullable Object wrapped, AvroOutput out, int depth) {
		Object value = Scalars.unwrap((wrapped instanceof Optional<?> optional) ? optional.orElse(null) : wrapped);
		if (depth > JsonMapping.MAX_DEPTH) {
			throw new MismatchException("is nested more than " + JsonMapping.MAX_DEPTH + " levels deep");
		}
		if (value == null) {
			writer.writeNull(out);
		}
		else {
			writer.writePresent(value, out, depth);
		}
	}

	/** Writes a value one level down, and adds a step to the path if it does not fit. */
	static void writeUnder(ValueWriter writer, Object step, @Nullable Object value, AvroOutput out, int depth) {
		try {
			write(writer, value, out, depth + 1);
		}
		catch (MismatchException ex) {
			throw ex.under(step);
		}
	}

}
