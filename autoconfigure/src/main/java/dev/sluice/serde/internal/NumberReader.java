package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers of up to 18 digits that have no exponent and fit their type exactly, and
 * any usual fraction into a double or a float.
 */
final class NumberReader extends ValueReader {

	private static final int MOST_DIGITS = 18;

	/**
	 * With no more digits, both sides of the division are exact, and so is its rounding.
	 */
	private static final int MOST_DOUBLE_DIGITS = 15;

	private static final int LONGEST_FRACTION = 32;

	private static final double[] POWERS = LongStream.iterate(1, (power) -> power * 10)
		.limit(MOST_DOUBLE_DIGITS + 1)
		.asDoubleStream()
		.toArray();

	private final Kind kind;

	/** A mapper can be told not to take a whole number for a fraction. */
	private final boolean takesWhole;

	NumberReader(JsonCodec<Object> mapper, boolean primitive, Kind kind) {
		super(mapper, primitive);
		this.kind = kind;
		this.takesWhole = probe("7").filter((seven) -> seven instanceof Number number && number.intValue() == 7)
			.isPresent();
	}

	@Override
	@Nullable Object read(Text text) {
		byte[] b = text.bytes;
		boolean negative = b[text.at] == '-';
		int first = negative ? text.at + 1 : text.at;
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
		boolean common = whole > 0 && whole + scale <= MOST_DIGITS && (whole == 1 || b[first] != '0')
				&& (b[i] | 0x20) != 'e' && !(negative && value == 0);
		Object number = common ? convert(negative ? -value : value, scale, whole + scale) : null;
		if (number == null) {
			return (scale > 0 && (this.kind == Kind.DOUBLE || this.kind == Kind.FLOAT)) ? rounded(text)
					: super.read(text);
		}
		text.at = i;
		return number;
	}

	private @Nullable Object rounded(Text text) {
		int end = JsonSyntax.value(text.bytes, text.at, text.depth);
		if (end - text.at > LONGEST_FRACTION) {
			return super.read(text);
		}
		String digits = new String(text.bytes, text.at, end - text.at, StandardCharsets.ISO_8859_1);
		text.at = end;
		if (this.kind == Kind.FLOAT) {
			return NumberInput.parseFloat(digits, true);
		}
		return NumberInput.parseDouble(digits, true);
	}

	private @Nullable Object convert(long value, int scale, int digits) {
		return switch (this.kind) {
			case INT -> (scale == 0 && value == (int) value) ? Integer.valueOf((int) value) : null;
			case LONG -> (scale == 0) ? Long.valueOf(value) : null;
			case DECIMAL -> (scale > 0 || this.takesWhole) ? BigDecimal.valueOf(value, scale) : null;
			case DOUBLE -> (digits <= MOST_DOUBLE_DIGITS && (scale > 0 || this.takesWhole))
					? Double.valueOf(value / POWERS[scale]) : null;
			case FLOAT -> (scale == 0 && this.takesWhole) ? Float.valueOf((float) value) : null;
			case NODE -> node(value, scale);
		};
	}

	private static @Nullable JsonNode node(long value, int scale) {
		if (scale == 0) {
			return (value == (int) value) ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
		}
		// Below a millionth, a BigDecimal would be written with an exponent.
		return (scale <= 6 || Math.abs(value) >= (long) POWERS[scale - 6])
				? DecimalNode.valueOf(BigDecimal.valueOf(value, scale)) : null;
	}

	private static boolean isDigit(byte character) {
		return character >= '0' && character <= '9';
	}

	enum Kind {

		INT, LONG, DECIMAL, DOUBLE, FLOAT, NODE

	}

}
