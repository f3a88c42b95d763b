package dev.sluice.flow;

import java.nio.file.Path;

import dev.sluice.flow.internal.JsonLinesWriter;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.serde.JsonMapping;

/**
 * Appends each row to a UTF-8 file as one line of JSON. A row counts as written once it
 * is on the disk. The file is created if it is missing and never emptied, because it may
 * hold the only copy of what earlier runs committed.
 *
 * @param <T> the type of the rows
 */
public final class JsonLinesDestination<T> implements Destination<T> {

	private final Path file;

	private final JsonMapping mapping;

	private JsonLinesDestination(Path file, JsonMapping mapping) {
		this.file = file;
		this.mapping = mapping;
	}

	public static <T> JsonLinesDestination<T> of(Path file) {
		return of(file, JsonMapping.standard());
	}

	public static <T> JsonLinesDestination<T> of(Path file, JsonMapping mapping) {
		return new JsonLinesDestination<>(file, mapping);
	}

	@Override
	public Writer<T> open(WriteContext context) {
		return new JsonLinesWriter<>(this.file, this.mapping, context);
	}

}
