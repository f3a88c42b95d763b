package dev.sluice.json;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;

/**
 * The functions of expressions. {@code a.f(b)} is the same call as {@code f(a, b)}.
 */
final class Functions {

	private static final int ANY_NUMBER = Integer.MAX_VALUE;

	/** Changing the case of some letters takes the JDK quadratic time in one string. */
	private static final int CASE_CHUNK = 1024;

	private static final Operation SIZE = new Operation(1, 1, IntNode.valueOf(0), false,
			(values, work) -> IntNode.valueOf(size(values[0], work)));

	private static final Map<String, Operation> BY_NAME = new TreeMap<>(Map.ofEntries(
			Map.entry("number", ofNumber(UnaryOperator.identity())), Map.entry("abs", ofNumber(BigDecimal::abs)),
			Map.entry("round", rounding(RoundingMode.HALF_UP)), Map.entry("floor", rounding(RoundingMode.FLOOR)),
			Map.entry("ceil", rounding(RoundingMode.CEILING)),
			Map.entry("sum", aggregate(BigDecimal::add, IntNode.valueOf(0))),
			Map.entry("min", aggregate(BigDecimal::min, Values.NULL)),
			Map.entry("max", aggregate(BigDecimal::max, Values.NULL)), Map.entry("size", SIZE),
			Map.entry("length", SIZE),
			Map.entry("isEmpty",
					Operation.test(1, (values, work) -> size(values[0], work) == 0).ifNull(BooleanNode.TRUE)),
			Map.entry("contains", Operation.test(2, Functions::contains)),
			Map.entry("startsWith", textTest(String::startsWith)), Map.entry("endsWith", textTest(String::endsWith)),
			Map.entry("toString", ofText(UnaryOperator.identity())), Map.entry("trim", ofText(String::strip)),
			Map.entry("toUpperCase", ofText((text) -> inChunks(text, (chunk) -> chunk.toUpperCase(Locale.ROOT)))),
			Map.entry("toLowerCase", ofText((text) -> inChunks(text, (chunk) -> chunk.toLowerCase(Locale.ROOT)))),
			Map.entry("substring", Operation.value(2, 3, Functions::substring)),
			Map.entry("replace", Operation.value(3, 3, Functions::replace)),
			Map.entry("join", Operation.value(2, 2, Functions::join))));

	private Functions() {
	}

	static Term call(String name, List<Term> arguments) {
		Operation function = BY_NAME.get(name);
		if (function == null) {
			throw new TemplateException("the function " + name + " is unknown",
					"Use one of: " + String.join(", ", BY_NAME.keySet()));
		}
		if (arguments.size() < function.minArguments() || arguments.size() > function.maxArguments()) {
			throw new TemplateException(name + " cannot be called with " + arguments.size() + " values",
					"Give it " + ((arguments.size() < function.minArguments()) ? "at least " + function.minArguments()
							: "at most " + function.maxArguments()) + ", counting one in front of the dot");
		}
		return function.call(arguments);
	}

	static Operation ofNumber(UnaryOperator<BigDecimal> function) {
		return Operation.value(1, 1,
				(values, work) -> DecimalNode.valueOf(function.apply(Values.number(values[0], work))));
	}

	private static Operation ofText(UnaryOperator<String> function) {
		return Operation.value(1, 1, (values, work) -> TextNode.valueOf(function.apply(Values.text(values[0], work))));
	}

	private static Operation textTest(BiPredicate<String, String> test) {
		return Operation.test(2,
				(values, work) -> test.test(Values.text(values[0], work), Values.text(values[1], work)));
	}

	private static Operation rounding(RoundingMode mode) {
		return Operation.value(1, 2, (values, work) -> {
			int places = (values.length > 1) ? Values.whole(values[1], work) : 0;
			if (Math.abs((long) places) > Values.MAX_DIGITS) {
				throw Values.tooManyDigits();
			}
			return DecimalNode.valueOf(Values.bounded(Values.number(values[0], work).setScale(places, mode), work));
		});
	}

	/** Combines numbers and the elements of arrays. As in SQL, nulls are left out. */
	private static Operation aggregate(BinaryOperator<BigDecimal> operator, JsonNode ofNone) {
		return Operation.value(1, ANY_NUMBER, (values, work) -> {
			BigDecimal result = null;
			for (JsonNode value : values) {
				for (JsonNode each : elements(value)) {
					work.countSteps(1);
					if (!each.isNull()) {
						BigDecimal number = Values.number(each, work);
						result = (result != null) ? operator.apply(result, number) : number;
					}
				}
			}
			return (result != null) ? DecimalNode.valueOf(Values.bounded(result, work)) : ofNone;
		}).ifNull(null);
	}

	private static Iterable<JsonNode> elements(JsonNode value) {
		return value.isArray() ? value : List.of(value);
	}

	private static int size(JsonNode value, WorkLimit work) {
		if (value.isContainerNode()) {
			return value.size();
		}
		String text = Values.text(value, work);
		return text.codePointCount(0, text.length());
	}

	private static boolean contains(JsonNode[] values, WorkLimit work) {
		if (!values[0].isArray()) {
			String text = Values.text(values[0], work);
			return text.contains(searched(text, values[1], work));
		}
		for (JsonNode element : values[0]) {
			if (Values.areEqual(element, values[1], work)) {
				return true;
			}
		}
		return false;
	}

	/** Returns the text to search for, and counts the search at its worst. */
	private static String searched(String text, JsonNode part, WorkLimit work) {
		String searched = Values.text(part, work);
		work.countText((long) text.length() * searched.length() / 16);
		return searched;
	}

	private static JsonNode substring(JsonNode[] values, WorkLimit work) {
		String text = Values.text(values[0], work);
		int start = offset(text, Values.whole(values[1], work));
		int end = (values.length > 2) ? offset(text, Values.whole(values[2], work)) : text.length();
		return TextNode.valueOf(text.substring(start, Math.max(start, end)));
	}

	/** Finds a character, counted from the end if the index is negative. */
	private static int offset(String text, int index) {
		int length = text.codePointCount(0, text.length());
		return text.offsetByCodePoints(0, (index < 0) ? Math.max(0, length + index) : Math.min(length, index));
	}

	private static JsonNode replace(JsonNode[] values, WorkLimit work) {
		String text = Values.text(values[0], work);
		String part = searched(text, values[1], work);
		String replacement = Values.text(values[2], work);
		long found = part.isEmpty() ? text.length() + 1L
				: (text.length() - text.replace(part, "").length()) / part.length();
		work.countText(found * replacement.length());
		return TextNode.valueOf(text.replace(part, replacement));
	}

	private static JsonNode join(JsonNode[] values, WorkLimit work) {
		String separator = Values.text(values[1], work);
		StringJoiner joined = new StringJoiner(separator);
		for (JsonNode element : elements(values[0])) {
			work.countText(separator.length());
			if (!element.isNull()) {
				joined.add(Values.text(element, work));
			}
		}
		return TextNode.valueOf(joined.toString());
	}

	private static String inChunks(String text, UnaryOperator<String> change) {
		StringBuilder changed = new StringBuilder(text.length());
		for (int start = 0, end; start < text.length(); start = end) {
			end = Math.min(text.length(), start + CASE_CHUNK);
			end += (end < text.length() && Character.isLowSurrogate(text.charAt(end))) ? 1 : 0;
			changed.append(change.apply(text.substring(start, end)));
		}
		return changed.toString();
	}

}
