package dev.sluice.file.internal;

import java.nio.charset.StandardCharsets;

import com.fasterxml.jackson.databind.JsonNode;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.serde.JsonMapping;

/**
 * Turns rows into JSON on one line. {@code String} and {@code byte[]} rows stay as they
 * are.
 *
 * @param mapping writes the other rows
 * @param declared the class of the rows, or {@code Object} if they may be anything
 */
record JsonRows(JsonMapping mapping, Class<?> declared) {

	static boolean isRaw(Object row) {
		return row instanceof String || row instanceof byte[];
	}

	byte[] toLine(Object row) {
		if (row instanceof String text) {
			return onOneLine(text.getBytes(StandardCharsets.UTF_8));
		}
		if (row instanceof byte[] bytes) {
			return onOneLine(bytes.clone());
		}
		// Other classes may be the JDK's own, which only a writer for any object can
		// take.
		Class<?> type = (this.declared == Object.class && (row instanceof Record || row instanceof JsonNode))
				? row.getClass() : this.declared;
		return this.mapping.codecFor(type).write(row);
	}

	/** In JSON a line break can only be white space, so there a space means the same. */
	private static byte[] onOneLine(byte[] value) {
		boolean blank = true;
		boolean checked = false;
		for (int i = 0; i < value.length; i++) {
			if (value[i] == '\n' || value[i] == '\r') {
				checked = checked || JsonFields.isJson(value);
				if (!checked) {
					throw new InvalidRowException(
							"The row has a line break and is not JSON, so it cannot be one line of the file");
				}
				value[i] = ' ';
			}
			blank &= value[i] == ' ' || value[i] == '\t';
		}
		if (blank) {
			throw new InvalidRowException("The row is blank, and a blank line would not be read back");
		}
		return value;
	}

}
