package dev.sluice.file;

import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of this package's builders.
 */
final class Checks {

	private Checks() {
	}

	static void require(boolean condition, String message) {
		if (!condition) {
			throw new IllegalArgumentException(message);
		}
	}

	static <V> V present(@Nullable V value, String message) {
		if (value == null) {
			throw new IllegalStateException(message);
		}
		return value;
	}

	static char separator(char separator) {
		require(separator < 128 && !Character.isLetterOrDigit(separator) && "\"\r\n".indexOf(separator) < 0,
				"separator must be an ASCII character other than a letter, a digit, a quote or a line break");
		return separator;
	}

}
