package dev.sluice.serde.internal;

import java.time.DateTimeException;
import java.util.Optional;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads ids and times from strings.
 */
final class SpelledReader extends ValueReader {

	private final Spelling spelling;

	SpelledReader(JsonCodec<Object> mapper, Spelling spelling) {
		super(mapper, false);
		this.spelling = spelling;
	}

	boolean agreesWithTheMapper() {
		return this.spelling.samples()
			.stream()
			.allMatch((sample) -> probe("\"" + sample + "\"").equals(Optional.of(this.spelling.parse().apply(sample))));
	}

	@Override
	@Nullable Object read(Text text) {
		int start = text.at;
		Object value = (text.bytes[start] == '"') ? parse(TextReader.string(text)) : null;
		if (value != null) {
			return value;
		}
		text.at = start;
		return super.read(text);
	}

	private @Nullable Object parse(String string) {
		try {
			return this.spelling.parse().apply(string);
		}
		catch (DateTimeException | IllegalArgumentException ex) {
			return null;
		}
	}

}
