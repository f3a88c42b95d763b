package dev.sluice.json;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * Parses a record's numbers. Their length is limited, since parsing takes quadratic time.
 */
final class NumberParser {

	static final int MAX_LENGTH = 1000;

	private static final Pattern NUMBER = Pattern.compile("[+-]?\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d++)?");

	private NumberParser() {
	}

	static boolean isNumber(String text) {
		return NUMBER.matcher(text).matches();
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
