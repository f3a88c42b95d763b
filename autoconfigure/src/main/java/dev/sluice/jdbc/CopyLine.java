package dev.sluice.jdbc;

import java.nio.charset.StandardCharsets;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * Turns a row's values into a line of {@code COPY}'s text format, and back. The classes
 * of the values must be listed in {@link BulkTypes}.
 */
final class CopyLine {

	private static final String NULL = "\\N";

	private static final String ESCAPED = "\\\t\n\r";

	private static final String ESCAPES = "\\tnr";

	private CopyLine() {
	}

	static byte[] of(@Nullable Object[] values) {
		StringBuilder line = new StringBuilder(16 * values.length);
		for (int column = 0; column < values.length; column++) {
			Object value = values[column];
			if (value instanceof String text) {
				addEscaped(text, line);
			}
			else if (value instanceof Long number) {
				line.append(number.longValue());
			}
			else {
				line.append((value != null) ? value.toString() : NULL);
			}
			line.append((column < values.length - 1) ? '\t' : '\n');
		}
		return line.toString().getBytes(StandardCharsets.UTF_8);
	}

	private static void addEscaped(String text, StringBuilder line) {
		int copied = 0;
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			if (c == '\\' || (c <= '\r' && ESCAPED.indexOf(c) >= 0)) {
				line.append(text, copied, i).append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
				copied = i + 1;
			}
		}
		line.append(text.substring(copied));
	}

	/**
	 * Returns the values that a line was made of.
	 * @param classes each value's class, or Void for null
	 */
	static @Nullable Object[] parse(byte[] line, List<Class<?>> classes) {
		String[] texts = new String(line, 0, line.length - 1, StandardCharsets.UTF_8).split("\t", -1);
		@Nullable Object[] values = new Object[texts.length];
		for (int column = 0; column < values.length; column++) {
			Class<?> type = classes.get(column);
			// Java's escapes include those of COPY.
			values[column] = (type != Void.class) ? BulkTypes.parse(type, texts[column].translateEscapes()) : null;
		}
		return values;
	}

}
