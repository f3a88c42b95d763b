package dev.sluice.serde.internal;

import java.util.List;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

/**
 * Writes strings. Before the first that is not plain ASCII, it checks that the mapper
 * escapes the same characters as {@link Draft}.
 */
final class TextWriter implements ValueWriter {

	private final OfMapper otherwise;

	/** Threads may each find it out. */
	private @Nullable Boolean escapesAlike;

	TextWriter(OfMapper otherwise) {
		this.otherwise = otherwise;
	}

	@Override
	public void write(Object value, Draft draft) {
		String text = (String) value;
		if (!draft.addPlainString(text) && !(escapesAlike() && draft.addString(text))) {
			this.otherwise.write(text, draft);
		}
	}

	private boolean escapesAlike() {
		Boolean known = this.escapesAlike;
		if (known == null) {
			int[] all = IntStream
				.concat(JsonSyntax.ESCAPED.chars(), IntStream.rangeClosed(' ', Character.MIN_SUPPLEMENTARY_CODE_POINT))
				.filter((c) -> Character.getType(c) != Character.SURROGATE)
				.toArray();
			known = this.otherwise.agreesWith((text, draft) -> draft.addString((String) text),
					List.of(new String(all, 0, all.length)));
			this.escapesAlike = known;
		}
		return known;
	}

}
