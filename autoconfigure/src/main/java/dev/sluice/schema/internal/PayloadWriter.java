package dev.sluice.schema.internal;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * The part of a serializer that depends on the schema language. Implementations are
 * thread-safe.
 *
 * @param <T> the type of the rows
 */
public interface PayloadWriter<T> {

	/**
	 * Returns what decides a row's schema. Rows with equal results share a schema id and
	 * an encoder, so the other methods are called with the first of them only.
	 * @param row a row
	 * @return the row's class, or the schema that the row carries
	 */
	default Object typeOf(T row) {
		return row.getClass();
	}

	/**
	 * Generates the schema for rows of one type.
	 * @param row a row
	 * @param subjectPerClass whether each class has a subject of its own
	 * @return the schema, or {@code null} if the row says nothing about it
	 */
	@Nullable GeneratedSchema generateSchema(T row, boolean subjectPerClass);

	/**
	 * Returns the name that the record strategies use as the subject.
	 * @param schema the schema's text, if the writer has one of its own
	 * @param row a row
	 * @return the name, or {@code null} if there is none
	 */
	@Nullable String recordName(@Nullable String schema, T row);

	/**
	 * Tells whether the bytes depend on the order of a schema's declarations, which the
	 * registry may change.
	 * @return whether the encoder needs the schema as the registry stores it
	 */
	default boolean needsStoredSchema() {
		return false;
	}

	/**
	 * Creates the encoder for rows of one type.
	 * @param schema supplies the schema, which may take requests for its references
	 * @param schemaName the schema's name in messages
	 * @param row a row
	 * @return the encoder
	 */
	Encoder<T> encoder(Supplier<ResolvedSchema> schema, String schemaName, T row);

	/**
	 * A schema that was generated from a row.
	 *
	 * @param text the schema
	 * @param imports the schemas that it refers to, by the name that is also their
	 * subject
	 */
	record GeneratedSchema(String text, Map<String, GeneratedSchema> imports) {

		public GeneratedSchema(String text) {
			this(text, Map.of());
		}

	}

	/**
	 * Encodes rows with one schema.
	 *
	 * @param <T> the type of the rows
	 * @param idSuffix the bytes that follow the schema id, in the prefix or in the header
	 * @param payload encodes a row, or throws {@code SerializationException}
	 */
	record Encoder<T>(byte[] idSuffix, Function<T, byte[]> payload) {

		public Encoder(Function<T, byte[]> payload) {
			this(new byte[0], payload);
		}

	}

}
