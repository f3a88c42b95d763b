package dev.sluice.schema.internal;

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
	 * Generates the schema for rows of a class.
	 * @param rowClass the class of a row
	 * @param subjectPerClass whether each class has a subject of its own
	 * @return the schema's text, or {@code null} if the class says nothing about its rows
	 */
	@Nullable String generateSchema(Class<?> rowClass, boolean subjectPerClass);

	/**
	 * Returns the name that the record strategies use as the subject.
	 * @param schema the schema's text, if the writer has one of its own
	 * @param rowClass the class of a row
	 * @return the name, or {@code null} if there is none
	 */
	@Nullable String recordName(@Nullable String schema, Class<?> rowClass);

	/**
	 * Creates the function that turns a row into the bytes after the schema id.
	 * @param schema supplies the schema, which may take requests for its references
	 * @param schemaName the schema's name in messages
	 * @param rowClass the class of the rows
	 * @return the function, which throws {@code SerializationException} for a bad row
	 */
	Function<T, byte[]> encoder(Supplier<ResolvedSchema> schema, String schemaName, Class<?> rowClass);

}
