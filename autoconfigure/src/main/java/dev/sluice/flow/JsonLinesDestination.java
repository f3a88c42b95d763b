package dev.sluice.flow;

import java.nio.file.Path;
import java.util.Optional;

import org.jspecify.annotations.Nullable;

import dev.sluice.serde.JsonMapping;

/**
 * Appends each row to a UTF-8 file as one line of JSON. A row counts as written once it
 * is on the disk. The file is created if it is missing and never emptied, because it may
 * hold the only copy of what earlier runs committed. {@code String} and {@code byte[]}
 * rows are written as they are.
 *
 * @param <T> the type of the rows
 */
public final class JsonLinesDestination<T> implements Destination<T> {

	private final Path file;

	private final @Nullable JsonMapping mapping;

	private JsonLinesDestination(Path file, @Nullable JsonMapping mapping) {
		this.file = file;
		this.mapping = mapping;
	}

	/**
	 * Writes rows with the application's mapper.
	 * @param <T> the type of the rows
	 * @param file the file
	 * @return the destination
	 */
	public static <T> JsonLinesDestination<T> of(Path file) {
		return new JsonLinesDestination<>(file, null);
	}

	public static <T> JsonLinesDestination<T> of(Path file, JsonMapping mapping) {
		return new JsonLinesDestination<>(file, mapping);
	}

	public Path file() {
		return this.file;
	}

	/**
	 * Gives the mapper that was chosen for this destination.
	 * @return the mapper, or empty for the application's
	 */
	public Optional<JsonMapping> mapping() {
		return Optional.ofNullable(this.mapping);
	}

}
