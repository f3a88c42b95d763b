package dev.sluice.json;

import java.math.BigDecimal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import org.jspecify.annotations.Nullable;

/**
 * Converts and compares the values of expressions. A message names a value's type, and
 * never the value.
 */
final class Values {

	static final JsonNode NULL = NullNode.getInstance();

	/** The most digits of a number, written without an exponent. */
	static final int MAX_DIGITS = NumberParser.MAX_LENGTH;

	private static final int DIGIT_PAIRS_PER_STEP = 64;

	private Values() {
	}

	static JsonRecordException needs(String wanted, JsonNode value) {
		return new JsonRecordException("it needs " + wanted + " and finds "
				+ (value.isTextual() ? "a string that is not one" : RecordEditor.describe(value.getNodeType())));
	}

	static JsonRecordException tooManyDigits() {
		return new JsonRecordException("a number has more than the limit of " + MAX_DIGITS + " digits");
	}

	/** Converts a number, or a string that holds one. */
	static BigDecimal number(JsonNode value, WorkLimit work) {
		if (!isNumeric(value)) {
			throw needs("a number", value);
		}
		return bounded(value.isNumber() ? value.decimalValue() : NumberParser.parse(value.textValue(), "a string"),
				work);
	}

	static boolean isNumeric(JsonNode value) {
		return value.isNumber() || (value.isTextual() && NumberParser.isNumber(value.textValue()));
	}

	/** Counts the work with a number, which grows with the square of its length. */
	static BigDecimal bounded(BigDecimal number, WorkLimit work) {
		long digits = Math.max(0, (long) number.precision() - number.scale()) + Math.max(0, number.scale());
		if (digits > MAX_DIGITS) {
			throw tooManyDigits();
		}
		work.countSteps(digits * digits / DIGIT_PAIRS_PER_STEP);
		return (number.scale() < 0) ? number.setScale(0) : number;
	}

	/** Converts a string, a number or a boolean. */
	static String text(JsonNode value, WorkLimit work) {
		if (value.isContainerNode()) {
			throw needs("a string", value);
		}
		String text = value.isNumber() ? number(value, work).toPlainString() : value.asText();
		work.countText(text.length());
		return text;
	}

	static boolean isTrue(JsonNode value) {
		if (!value.isBoolean() && !value.isNull()) {
			throw needs("true or false", value);
		}
		return value.booleanValue();
	}

	static JsonNode array(JsonNode value) {
		if (!value.isArray()) {
			throw needs("an array", value);
		}
		return value;
	}

	/** Orders two strings by their characters, and anything else as numbers. */
	static int compare(JsonNode left, JsonNode right, WorkLimit work) {
		return (left.isTextual() && right.isTextual()) ? text(left, work).compareTo(text(right, work))
				: number(left, work).compareTo(number(right, work));
	}

	static boolean areEqual(JsonNode left, JsonNode right, WorkLimit work) {
		if (left.isTextual() && right.isTextual()) {
			return text(left, work).equals(text(right, work));
		}
		work.countTree(left);
		work.countTree(right);
		return left.equals((first, second) -> areEqualScalars(first, second, work) ? 0 : 1, right);
	}

	private static boolean areEqualScalars(JsonNode left, JsonNode right, WorkLimit work) {
		boolean numbers = (left.isNumber() || right.isNumber()) && isNumeric(left) && isNumeric(right);
		return numbers ? compare(left, right, work) == 0 : left.equals(right);
	}

	/** Returns an object's value or an array's element, or Java's null if it has none. */
	static @Nullable JsonNode member(JsonNode container, JsonNode key, WorkLimit work) {
		work.countSteps(1);
		if (container.isNull() || key.isNull()) {
			return null;
		}
		if (container.isObject()) {
			return container.get(text(key, work));
		}
		if (!key.isNumber()) {
			throw needs("an object", container);
		}
		return array(container).get(whole(key, work));
	}

	static int whole(JsonNode value, WorkLimit work) {
		try {
			return number(value, work).intValueExact();
		}
		catch (ArithmeticException ex) {
			throw new JsonRecordException("it needs a whole number of at most nine digits, and has another");
		}
	}

}
