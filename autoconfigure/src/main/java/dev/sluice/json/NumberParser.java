package dev.sluice.json;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * Parses a record's numbers. Their length is limited, since parsing takes quadratic time.
 */
final class NumberParser {

	static final int MAX_LENGTH = 1000;

	private static final int DIGITS_IN_A_LONG = 18;

	private static final Pattern NUMBER = Pattern.compile("[+-]?\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d++)?");

	private NumberParser() {
	}

	static boolean isNumber(String text) {
		return NUMBER.matcher(text).matches();
	}

	/** Parses a valid JSON number. A short one without an exponent needs no string. */
	static BigDecimal parse(RecordBuffer buffer, int start, int end, Object place) {
		boolean negative = buffer.bytes[start] == '-';
		long unscaled = 0;
		int scale = 0;
		for (int i = negative ? start + 1 : start; i < end; i++) {
			byte c = buffer.bytes[i];
			if (c > '9' || end - start > DIGITS_IN_A_LONG) {
				return parse(buffer.text(start, end), place);
			}
			if (c == '.') {
				scale = end - i - 1;
			}
			else {
				unscaled = 10 * unscaled + (c - '0');
			}
		}
		return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
	}

	static BigDecimal parse(String number, Object place) {
		if (number.length() > MAX_LENGTH) {
			throw new JsonRecordException(
					"The number at " + place + " is longer than the limit of " + MAX_LENGTH + " characters");
		}
		try {
			return new BigDecimal(number);
		}
		catch (NumberFormatException ex) {
			throw new JsonRecordException("The number at " + place + " has too large an exponent");
		}
	}

}
