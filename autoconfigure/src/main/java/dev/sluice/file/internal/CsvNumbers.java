package dev.sluice.file.internal;

import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;

/**
 * Turns a number as people write it into a JSON number, and never guesses.
 */
final class CsvNumbers {

	private static final int MAX_LENGTH = 1000;

	private static final Pattern NUMBER = Pattern
		.compile("([-+\u2212]?)([\\d.,'\u2019 \u00A0\u202F\u2009]*\\d[.,]?)([eE][-+]?\\d{1,4})?");

	/** Digits, or groups of three. India groups by two above the thousands. */
	private static final Pattern WHOLE_PART = Pattern
		.compile("\\d*|[1-9]\\d{0,2}(\\D)(\\d{3}\\1)*\\d{3}|[1-9]\\d?(,\\d\\d)+,\\d{3}");

	private static final Pattern THOUSANDS_OR_FRACTION = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

	private static final Pattern NOT_A_DIGIT = Pattern.compile("\\D");

	private static final Pattern LEADING_ZEROS = Pattern.compile("^0+(?=\\d)");

	/** The locale's decimal separator, or zero if each number must show its own. */
	private final char decimal;

	/**
	 * Semicolons are used where the comma is decimal, so there 1.234 may be a thousand.
	 */
	private final boolean pointIsDecimal;

	CsvNumbers(@Nullable Locale locale, char separator) {
		this.decimal = (locale != null) ? DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() : 0;
		this.pointIsDecimal = (locale != null) ? this.decimal == '.' : separator != ';';
	}

	String toJson(String cell, boolean integer) {
		if (isPlain(cell)) {
			return cell;
		}
		Matcher number = (cell.length() <= MAX_LENGTH) ? NUMBER.matcher(cell) : null;
		if (number == null || !number.matches()) {
			throw new InvalidRowException("it is not a number. Units, currency and percent signs, brackets and "
					+ "words such as N/A are not read; an empty cell is null");
		}
		String digits = number.group(2);
		String exponent = Objects.requireNonNullElse(number.group(3), "");
		if (integer && !exponent.isEmpty()) {
			throw new InvalidRowException("it has an exponent, so a spreadsheet may have rounded its last digits away");
		}
		int point = decimalSeparatorIn(digits);
		String whole = (point >= 0) ? digits.substring(0, point) : digits;
		String fraction = (point >= 0) ? digits.substring(point + 1) : "";
		if (!WHOLE_PART.matcher(whole).matches() || NOT_A_DIGIT.matcher(fraction).find()) {
			throw new InvalidRowException(
					"its separators do not fit a number" + ((this.decimal != 0) ? " of the locale that is set" : ""));
		}
		boolean negative = !number.group(1).isEmpty() && !number.group(1).equals("+");
		return (negative ? "-" : "")
				+ LEADING_ZEROS.matcher("0" + NOT_A_DIGIT.matcher(whole).replaceAll("")).replaceFirst("")
				+ (fraction.isEmpty() ? "" : "." + fraction) + exponent;
	}

	/** Says whether a cell is a JSON number that can mean nothing else. */
	private boolean isPlain(String cell) {
		int start = (cell.charAt(0) == '-') ? 1 : 0;
		int point = -1;
		for (int i = start; i < cell.length(); i++) {
			char next = cell.charAt(i);
			if (next == '.' && point < 0 && this.pointIsDecimal) {
				point = i;
			}
			else if (next < '0' || next > '9') {
				return false;
			}
		}
		int whole = ((point >= 0) ? point : cell.length()) - start;
		return whole > 0 && point != cell.length() - 1 && (whole == 1 || cell.charAt(start) != '0');
	}

	private int decimalSeparatorIn(String digits) {
		if (this.decimal != 0) {
			return digits.indexOf(this.decimal);
		}
		int last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
		if (last < 0 || digits.indexOf(digits.charAt(last)) < last) {
			return -1;
		}
		if (THOUSANDS_OR_FRACTION.matcher(digits).matches() && !(digits.charAt(last) == '.' && this.pointIsDecimal)) {
			throw new InvalidRowException(
					"it is ambiguous, as its " + ((digits.charAt(last) == '.') ? "point" : "comma")
							+ " may mark thousands or decimals. Set the locale option");
		}
		return last;
	}

}
