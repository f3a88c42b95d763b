package dev.sluice.flow;

import java.nio.file.Path;
import java.util.Optional;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.serde.JsonMapping;

/**
 * A UTF-8 file with one JSON value on each line. CRLF, a byte order mark and blank lines
 * change nothing. A line that is not one JSON value is a bad record; one longer than 16
 * MiB fails the run. Each run reads the whole file, up to the end that it had when the
 * run started. {@code String} and {@code byte[]} rows are the lines as they are.
 *
 * @param <T> the type of the rows
 */
public final class JsonLinesSource<T> extends Source<T> {

	private final Path file;

	private final Class<T> type;

	private final @Nullable JsonMapping mapping;

	private JsonLinesSource(Path file, Class<T> type, @Nullable JsonMapping mapping) {
		this.file = file;
		this.type = type;
		this.mapping = mapping;
	}

	public static JsonLinesSource<JsonNode> of(Path file) {
		return of(file, JsonNode.class);
	}

	/**
	 * Reads typed rows with the application's mapper.
	 * @param <T> the type of the rows
	 * @param file the file
	 * @param type the class of the rows
	 * @return the source
	 */
	public static <T> JsonLinesSource<T> of(Path file, Class<T> type) {
		return new JsonLinesSource<>(file, type, null);
	}

	public static <T> JsonLinesSource<T> of(Path file, Class<T> type, JsonMapping mapping) {
		return new JsonLinesSource<>(file, type, mapping);
	}

	@Override
	public String name() {
		return String.valueOf(this.file.getFileName());
	}

	public Path file() {
		return this.file;
	}

	public Class<T> type() {
		return this.type;
	}

	/**
	 * Gives the mapper that was chosen for this source.
	 * @return the mapper, or empty for the application's
	 */
	public Optional<JsonMapping> mapping() {
		return Optional.ofNullable(this.mapping);
	}

}
