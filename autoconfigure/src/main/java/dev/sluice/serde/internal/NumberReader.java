package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers. Those of up to 18 digits without an exponent need no string.
 *
 * @param kind what the numbers become
 * @param converts whether the mapper reads {@code 1.0} into an integer, or {@code 1} into
 * a type for fractions
 */
record NumberReader(Kind kind, boolean converts) implements ValueReader {

	private static final int MAX_DIGITS = 18;

	/** Up to here both sides of a division are exact, so it rounds correctly. */
	private static final int MAX_DOUBLE_DIGITS = 15;

	private static final long[] POWERS = LongStream.iterate(1, (power) -> power * 10).limit(MAX_DIGITS + 1).toArray();

	@Override
	public Object read(JsonInput in) {
		byte[] b = in.bytes;
		boolean negative = b[in.at] == '-';
		int first = negative ? in.at + 1 : in.at;
		int i = first;
		long value = 0;
		while (isDigit(b[i])) {
			value = value * 10 + (b[i++] - '0');
		}
		int whole = i - first;
		int scale = 0;
		if (b[i] == '.' && isDigit(b[i + 1])) {
			for (i++; isDigit(b[i]); scale++) {
				value = value * 10 + (b[i++] - '0');
			}
		}
		boolean simple = whole > 0 && whole + scale <= MAX_DIGITS && (whole == 1 || b[first] != '0')
				&& (b[i] | 0x20) != 'e' && !(negative && value == 0);
		Object number = simple ? convert(negative ? -value : value, scale, whole + scale) : null;
		if (number == null) {
			return parse(in.readNumber());
		}
		in.at = i;
		return number;
	}

	private @Nullable Object convert(long unscaled, int scale, int digits) {
		// The JIT compiler folds comparisons of a constant, but not a switch on one.
		if (this.kind.isInteger()) {
			return (scale == 0) ? integer(unscaled)
					: (this.converts && unscaled % POWERS[scale] == 0) ? integer(unscaled / POWERS[scale]) : null;
		}
		if (scale == 0 && !this.converts) {
			return null;
		}
		if (this.kind == Kind.DECIMAL) {
			return BigDecimal.valueOf(unscaled, scale);
		}
		if (this.kind == Kind.NODE) {
			return node(unscaled, scale);
		}
		if (this.kind == Kind.FLOAT) {
			return (scale == 0) ? Float.valueOf((float) unscaled) : null;
		}
		return (scale == 0 || digits <= MAX_DOUBLE_DIGITS) ? Double.valueOf(unscaled / (double) POWERS[scale]) : null;
	}

	private Object integer(long value) {
		if (this.kind == Kind.LONG) {
			return value;
		}
		return Math.toIntExact(value);
	}

	private static @Nullable JsonNode node(long unscaled, int scale) {
		if (scale == 0) {
			return (unscaled == (int) unscaled) ? IntNode.valueOf((int) unscaled) : LongNode.valueOf(unscaled);
		}
		// Below a millionth, a BigDecimal would be written with an exponent.
		return (scale <= 6 || Math.abs(unscaled) >= POWERS[scale - 6])
				? DecimalNode.valueOf(BigDecimal.valueOf(unscaled, scale)) : null;
	}

	private Object parse(String text) {
		boolean integer = text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0;
		if (this.kind.isInteger()) {
			return integer(Long.parseLong(text));
		}
		if (this.kind == Kind.NODE) {
			return integer ? ExactNumbers.integer(new BigInteger(text), text)
					: ExactNumbers.fraction(new BigDecimal(text), text);
		}
		if (this.kind == Kind.DECIMAL && (!integer || this.converts)) {
			return new BigDecimal(text);
		}
		if (this.kind != Kind.DECIMAL && !integer) {
			Number number = (this.kind == Kind.FLOAT) ? (Number) NumberInput.parseFloat(text, true)
					: (Number) NumberInput.parseDouble(text, true);
			if (Double.isFinite(number.doubleValue())) {
				return number;
			}
		}
		throw NeedsMapperException.unusualValue();
	}

	private static boolean isDigit(byte character) {
		return character >= '0' && character <= '9';
	}

	enum Kind {

		INT(Integer.class), LONG(Long.class), DECIMAL(BigDecimal.class), DOUBLE(Double.class), FLOAT(Float.class),
		NODE(JsonNode.class);

		final Class<?> type;

		Kind(Class<?> type) {
			this.type = type;
		}

		boolean isInteger() {
			return this == INT || this == LONG;
		}

	}

}
