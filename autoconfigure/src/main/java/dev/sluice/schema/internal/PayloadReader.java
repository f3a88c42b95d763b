package dev.sluice.schema.internal;

import org.jspecify.annotations.Nullable;

/**
 * The part of a deserializer that depends on the schema language. Implementations are
 * thread-safe.
 *
 * @param <T> the type of the rows
 */
public interface PayloadReader<T> {

	/**
	 * Returns a decoder that needs no schema, so that the registry is never called.
	 * @return the decoder, or {@code null} if each record's schema is needed
	 */
	@Nullable Decoder<T> decoderWithoutSchema();

	/**
	 * Creates the decoder for the records of one schema.
	 * @param schema the schema that they were written with
	 * @param schemaName the schema's name in messages
	 * @return the decoder
	 */
	Decoder<T> decoder(ResolvedSchema schema, String schemaName);

	/**
	 * Turns the bytes after the schema id into a row, or throws
	 * {@code SerializationException}.
	 *
	 * @param <T> the type of the rows
	 */
	@FunctionalInterface
	interface Decoder<T> {

		@Nullable T decode(byte[] data, int offset, int length);

		/**
		 * Decodes a record whose schema id is in a header.
		 * @param header the header's value
		 * @param idLength where the schema id ends in it
		 * @param data holds the payload
		 * @param offset where the payload starts
		 * @param length how many bytes it has
		 * @return the row
		 */
		default @Nullable T decodeWithHeader(byte[] header, int idLength, byte[] data, int offset, int length) {
			return decode(data, offset, length);
		}

	}

}
