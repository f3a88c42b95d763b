package dev.sluice.schema.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * Converts single values between JSON and Java for the binary formats. Text counts as a
 * number or a boolean if it is exactly one, since files give every cell as text. A value
 * that does not fit throws {@link MismatchException}.
 */
public final class Scalars {

	/** The most digits, and the largest scale, that a decimal may have. */
	public static final int MAX_DIGITS = 2000;

	private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

	private Scalars() {
	}

	/**
	 * Takes a single value out of its JSON node.
	 * @param value a node or any other value
	 * @return the Java value of a single JSON value, and anything else unchanged
	 */
	public static @Nullable Object unwrap(@Nullable Object value) {
		if (!(value instanceof JsonNode node)) {
			return value;
		}
		return switch (node.getNodeType()) {
			case NULL, MISSING -> null;
			case STRING -> node.textValue();
			case NUMBER -> node.numberValue();
			case BOOLEAN -> node.booleanValue();
			case BINARY -> node.asText();
			default -> node;
		};
	}

	public static JsonNode toJson(@Nullable Object value) {
		if (value == null) {
			return NullNode.getInstance();
		}
		if (value instanceof String text) {
			return TextNode.valueOf(text);
		}
		if (value instanceof Number number) {
			return numberToJson(number);
		}
		if (value instanceof Boolean flag) {
			return BooleanNode.valueOf(flag);
		}
		if (value instanceof byte[] bytes) {
			return TextNode.valueOf(Base64.getEncoder().encodeToString(bytes));
		}
		// Their toString leaves out seconds that are zero.
		if (value instanceof LocalTime time) {
			return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
		}
		if (value instanceof LocalDateTime time) {
			return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
		}
		return TextNode.valueOf(value.toString());
	}

	private static JsonNode numberToJson(Number number) {
		if (number instanceof BigDecimal decimal) {
			return DecimalNode.valueOf(decimal);
		}
		if (number instanceof Double || number instanceof Float) {
			if (!Double.isFinite(number.doubleValue())) {
				return TextNode.valueOf(number.toString());
			}
			return (number instanceof Float single) ? FloatNode.valueOf(single)
					: DoubleNode.valueOf(number.doubleValue());
		}
		if (number instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
			return BigIntegerNode.valueOf(big);
		}
		long whole = number.longValue();
		return (whole == (int) whole) ? IntNode.valueOf((int) whole) : LongNode.valueOf(whole);
	}

	public static boolean toBoolean(Object value) {
		if (value instanceof Boolean flag) {
			return flag;
		}
		if (!(value instanceof String text) || !(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
			throw new MismatchException("must be true or false");
		}
		return Boolean.parseBoolean(text);
	}

	public static int toInt(Object value) {
		long whole = toLong(value);
		if (whole != (int) whole) {
			throw new MismatchException("must fit in 32 bits");
		}
		return (int) whole;
	}

	public static long toLong(Object value) {
		if (value instanceof Long || value instanceof Integer) {
			return ((Number) value).longValue();
		}
		BigInteger whole = toBigInteger(value);
		if (whole.bitLength() >= Long.SIZE) {
			throw new MismatchException("must fit in 64 bits");
		}
		return whole.longValue();
	}

	public static BigInteger toBigInteger(Object value) {
		try {
			return toDecimal(value).toBigIntegerExact();
		}
		catch (ArithmeticException ex) {
			throw new MismatchException("must be a whole number");
		}
	}

	public static double toDouble(Object value) {
		if (value instanceof Double || value instanceof Float) {
			return ((Number) value).doubleValue();
		}
		if (value instanceof String text && NOT_FINITE.contains(text)) {
			return Double.parseDouble(text);
		}
		double nearest = toDecimal(value).doubleValue();
		if (Double.isInfinite(nearest)) {
			throw new MismatchException("is too large for a double");
		}
		return nearest;
	}

	public static float toFloat(Object value) {
		double wide = toDouble(value);
		if (Double.isFinite(wide) && Float.isInfinite((float) wide)) {
			throw new MismatchException("is too large for a float");
		}
		return (float) wide;
	}

	public static BigDecimal toDecimal(Object value) {
		if (value instanceof BigDecimal decimal) {
			return bounded(decimal);
		}
		String text = (value instanceof Number || value instanceof String) ? value.toString() : "";
		try {
			return bounded(new BigDecimal((text.length() <= 2 * MAX_DIGITS) ? text : ""));
		}
		catch (NumberFormatException ex) {
			throw new MismatchException("must be a number");
		}
	}

	/**
	 * Creates a decimal from its binary form.
	 * @param unscaled holds its digits, as a big-endian two's-complement integer
	 * @param offset where they start
	 * @param length how many bytes they have
	 * @param scale its scale
	 * @return the decimal
	 */
	public static BigDecimal decimal(byte[] unscaled, int offset, int length, int scale) {
		if (length > Long.BYTES) {
			return bounded(new BigDecimal(new BigInteger(unscaled, offset, length), scale));
		}
		long digits = (length > 0) ? unscaled[offset] : 0;
		for (int i = 1; i < length; i++) {
			digits = (digits << 8) | (unscaled[offset + i] & 0xFF);
		}
		return BigDecimal.valueOf(digits, boundedScale(scale));
	}

	// Arithmetic on longer numbers takes more than linear time. The bit length is checked
	// first because counting digits is such arithmetic.
	private static BigDecimal bounded(BigDecimal decimal) {
		boundedScale(decimal.scale());
		if (decimal.unscaledValue().bitLength() > 4 * MAX_DIGITS || decimal.precision() > MAX_DIGITS) {
			throw tooManyDigits();
		}
		return decimal;
	}

	private static int boundedScale(int scale) {
		if (scale > MAX_DIGITS || scale < -MAX_DIGITS) {
			throw tooManyDigits();
		}
		return scale;
	}

	private static MismatchException tooManyDigits() {
		return new MismatchException("must have at most " + MAX_DIGITS + " digits");
	}

	public static String toText(Object value) {
		if (value instanceof String text) {
			return text;
		}
		if (value instanceof Enum<?> constant) {
			return constant.name();
		}
		if (!(value instanceof CharSequence || value instanceof UUID)) {
			throw new MismatchException("must be a string");
		}
		return value.toString();
	}

	public static byte[] toBytes(Object value) {
		if (value instanceof ByteBuffer buffer) {
			byte[] bytes = new byte[buffer.remaining()];
			buffer.duplicate().get(bytes);
			return bytes;
		}
		return parsed(value, byte[].class, Base64.getDecoder()::decode, "bytes in base64");
	}

	public static Instant toInstant(Object value) {
		if (value instanceof OffsetDateTime time) {
			return time.toInstant();
		}
		return parsed(value, Instant.class, Instant::parse, "an ISO 8601 date and time with an offset");
	}

	public static LocalDate toDate(Object value) {
		return parsed(value, LocalDate.class, LocalDate::parse, "an ISO 8601 date");
	}

	public static LocalTime toTime(Object value) {
		return parsed(value, LocalTime.class, LocalTime::parse, "an ISO 8601 time");
	}

	/**
	 * Returns a value of a class, parsing it if it is text.
	 * @param <V> the class
	 * @param value the value
	 * @param type the class
	 * @param parser parses text
	 * @param expected what the value must be, for the message
	 * @return the value
	 */
	public static <V> V parsed(Object value, Class<V> type, Function<String, V> parser, String expected) {
		if (type.isInstance(value)) {
			return type.cast(value);
		}
		if (!(value instanceof String text)) {
			throw new MismatchException("must be " + expected);
		}
		try {
			return parser.apply(text);
		}
		catch (DateTimeException | IllegalArgumentException ex) {
			throw new MismatchException("must be " + expected);
		}
	}

}
