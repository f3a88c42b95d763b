package dev.sluice.serde;

import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one type as JSON. Thread-safe.
 *
 * @param <T> the type
 */
public interface JsonCodec<T> {

	/**
	 * Reads exactly one JSON value.
	 * @param json holds the value
	 * @param offset where it starts
	 * @param length how many bytes it has
	 * @return the value, or {@code null} where the type reads the text {@code null} so
	 * @throws JsonException if the bytes are not one JSON value of the type
	 */
	@Nullable T read(byte[] json, int offset, int length);

	default @Nullable T read(byte[] json) {
		return read(json, 0, json.length);
	}

	/**
	 * Writes a value on one line, as UTF-8.
	 * @param value the value, which may be of a subtype
	 * @return its JSON
	 * @throws JsonException if the mapper cannot write it
	 */
	byte[] write(T value);

}
