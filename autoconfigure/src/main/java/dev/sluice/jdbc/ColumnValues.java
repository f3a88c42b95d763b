package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.TableColumn.Trait;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Converts JSON values to one column's type. Thread-safe.
 */
final class ColumnValues {

	/** Parsing a number takes quadratic time. */
	static final int MAX_NUMBER_LENGTH = 1000;

	private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

	static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

	private final TableColumn column;

	private final Dialect dialect;

	private final ValueConverter checks;

	ColumnValues(TableColumn column, Dialect dialect) {
		this.column = column;
		this.dialect = dialect;
		this.checks = new ValueConverter("column " + column.name(), JsonMapping.standard());
	}

	/** Returns the JSON value that a text holds, or null if it holds none. */
	static @Nullable JsonNode parse(String text) {
		try {
			return JsonMapping.standard().codec(JsonNode.class).read(text.getBytes(StandardCharsets.UTF_8));
		}
		catch (JsonException ex) {
			return null;
		}
	}

	static boolean isUuid(String text) {
		return UUID_TEXT.matcher(text).matches();
	}

	static byte[] bytesOf(UUID id) {
		return ByteBuffer.allocate(16)
			.putLong(id.getMostSignificantBits())
			.putLong(id.getLeastSignificantBits())
			.array();
	}

	@Nullable Object convert(JsonNode value) {
		if (this.column.is(Trait.ARRAY) && !value.isNull()) {
			if (!value.isArray()) {
				throw this.column.refusal("an array");
			}
			return elements(value);
		}
		return scalar(value);
	}

	private @Nullable Object[] elements(JsonNode array) {
		@Nullable Object[] elements = new Object[array.size()];
		for (int i = 0; i < elements.length; i++) {
			JsonNode element = array.get(i);
			elements[i] = (element.isArray() && this.column.type() != ColumnType.JSON) ? elements(element)
					: scalar(element);
		}
		return elements;
	}

	private @Nullable Object scalar(JsonNode value) {
		if (value.isNull()) {
			return null;
		}
		return switch (this.column.type()) {
			case TEXT, OTHER -> text(value);
			case INTEGER -> integer(value);
			case DECIMAL -> decimal(value);
			case FLOAT -> floatingPoint(value);
			case BOOLEAN -> truth(value);
			case UUID -> uuid(value);
			case DATE, TIME, TIMESTAMP, INSTANT -> TimeValues.convert(value, this.column, this.dialect);
			case BINARY -> bytes(value);
			case JSON -> json(value);
			case SET -> value.isArray()
					? Stream.of(elements(value)).map(String::valueOf).collect(Collectors.joining(",")) : text(value);
		};
	}

	private String text(JsonNode value) {
		String text = value.isValueNode() ? value.asText() : value.toString();
		this.checks.checkText(text);
		return text;
	}

	private Number integer(JsonNode value) {
		if (value.isIntegralNumber() && value.canConvertToLong()) {
			return value.longValue();
		}
		if (value.isBoolean()) {
			return value.booleanValue() ? 1L : 0L;
		}
		BigDecimal number = decimal(value);
		try {
			BigInteger whole = number.toBigIntegerExact();
			return (whole.bitLength() < Long.SIZE) ? Long.valueOf(whole.longValue()) : new BigDecimal(whole);
		}
		catch (ArithmeticException ex) {
			throw this.column.refusal("a whole number");
		}
	}

	private BigDecimal decimal(JsonNode value) {
		try {
			if (value.isNumber() || (value.isTextual() && value.textValue().length() <= MAX_NUMBER_LENGTH)) {
				return (BigDecimal) this.checks
					.toJdbcNumber(value.isNumber() ? value.decimalValue() : new BigDecimal(value.textValue()));
			}
		}
		catch (NumberFormatException ex) {
			throw this.column.refusal("a number");
		}
		throw this.column.refusal("a number");
	}

	private Double floatingPoint(JsonNode value) {
		if (!value.isBigDecimal() && NOT_FINITE.contains(value.asText())) {
			return Double.valueOf(value.asText());
		}
		double number = decimal(value).doubleValue();
		if (Double.isInfinite(number)) {
			throw this.column.refusal("a number in the range of a double");
		}
		return number;
	}

	private Boolean truth(JsonNode value) {
		return switch (value.asText().toLowerCase(Locale.ROOT)) {
			case "true", "1" -> true;
			case "false", "0" -> false;
			default -> throw this.column.refusal("true or false");
		};
	}

	private UUID uuid(JsonNode value) {
		if (!isUuid(value.asText())) {
			throw this.column.refusal("a UUID");
		}
		return UUID.fromString(value.asText());
	}

	private byte[] bytes(JsonNode value) {
		if (value instanceof BinaryNode binary) {
			return binary.binaryValue();
		}
		if (!value.isTextual()) {
			throw this.column.refusal("Base64 text or a UUID");
		}
		try {
			return isUuid(value.textValue()) ? bytesOf(uuid(value)) : Base64.getDecoder().decode(value.textValue());
		}
		catch (IllegalArgumentException ex) {
			throw this.column.refusal("Base64 text or a UUID");
		}
	}

	/** A text that holds a JSON object or array is that value, and not a string. */
	private String json(JsonNode value) {
		String text = text(value);
		JsonNode held = value.isTextual() ? parse(text) : null;
		return (value.isContainerNode() || (held != null && held.isContainerNode())) ? text : value.toString();
	}

}
