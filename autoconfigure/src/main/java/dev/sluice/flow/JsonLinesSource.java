package dev.sluice.flow;

import java.nio.file.Path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.flow.internal.JsonLinesReader;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;

/**
 * A UTF-8 file with one JSON value on each line. CRLF, a byte order mark and blank lines
 * change nothing. A line that is not one JSON value is a bad record; one longer than 16
 * MiB fails the run. Each run reads the whole file.
 *
 * @param <T> the type of the rows
 */
public final class JsonLinesSource<T> extends Source<T> {

	private final Path file;

	private final JsonCodec<T> codec;

	private JsonLinesSource(Path file, JsonCodec<T> codec) {
		this.file = file;
		this.codec = codec;
	}

	public static JsonLinesSource<JsonNode> of(Path file) {
		return of(file, JsonNode.class);
	}

	public static <T> JsonLinesSource<T> of(Path file, Class<T> type) {
		return of(file, type, JsonMapping.standard());
	}

	public static <T> JsonLinesSource<T> of(Path file, Class<T> type, JsonMapping mapping) {
		return new JsonLinesSource<>(file, mapping.codec(type));
	}

	@Override
	public String name() {
		return String.valueOf(this.file.getFileName());
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		return new JsonLinesReader<>(this.file, this.codec);
	}

}
