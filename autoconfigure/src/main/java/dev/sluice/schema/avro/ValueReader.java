package dev.sluice.schema.avro;

import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * Reads one Avro value. An instance is compiled for one schema and is thread-safe.
 */
@FunctionalInterface
interface ValueReader {

	@Nullable Object read(AvroInput in);

	/**
	 * Reads a value, and adds a step to the path if it does not fit. It is static to save
	 * each value a virtual call.
	 */
	static @Nullable Object readUnder(ValueReader reader, Object step, AvroInput in) {
		try {
			return reader.read(in);
		}
		catch (MismatchException ex) {
			throw ex.under(step);
		}
	}

	/** Reads the items of an array, each with this reader. */
	default void readItems(AvroInput in, Consumer<@Nullable Object> items) {
		in.enter(0);
		int index = 0;
		for (long left = in.readBlockCount(); left > 0; left = (left > 1) ? left - 1 : in.readBlockCount()) {
			items.accept(readUnder(this, index++, in));
		}
		in.leave();
	}

	/** Reads the entries of a map, each value with this reader. */
	default <K extends @Nullable Object> void readEntries(AvroInput in, Function<AvroInput, K> keys,
			BiConsumer<K, @Nullable Object> entries) {
		in.enter(0);
		for (long left = in.readBlockCount(); left > 0; left = (left > 1) ? left - 1 : in.readBlockCount()) {
			entries.accept(keys.apply(in), readUnder(this, "*", in));
		}
		in.leave();
	}

	/** Converts the values of a reader that never gives {@code null}. */
	default ValueReader andThen(Function<Object, ?> conversion) {
		return (in) -> conversion.apply(Objects.requireNonNull(read(in)));
	}

	static ValueReader union(Stream<ValueReader> readers) {
		ValueReader[] branches = readers.toArray(ValueReader[]::new);
		return (in) -> branches[in.readIndex(branches.length)].read(in);
	}

	/**
	 * Returns a reader for a value that cannot be read, which matters only if one occurs.
	 */
	static ValueReader failing(String reason) {
		return (in) -> {
			throw new MismatchException(reason);
		};
	}

}
