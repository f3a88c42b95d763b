package dev.sluice.json.simulation;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Compares JSON as values: the order of keys and the spelling of numbers do not count.
 */
final class JsonDifferences {

	private JsonDifferences() {
	}

	/** Returns a line for each path at which two values differ. */
	static List<String> between(JsonNode expected, JsonNode actual) {
		List<String> differences = new ArrayList<>();
		compare("$", expected, actual, differences);
		return differences;
	}

	private static void compare(String path, JsonNode expected, JsonNode actual, List<String> differences) {
		if (expected.isObject() && actual.isObject()) {
			Set<String> names = new LinkedHashSet<>();
			expected.fieldNames().forEachRemaining(names::add);
			actual.fieldNames().forEachRemaining(names::add);
			names.forEach((name) -> compare(path + step(name), expected.path(name), actual.path(name), differences));
		}
		else if (expected.isArray() && actual.isArray()) {
			for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
				compare(path + "[" + i + "]", expected.path(i), actual.path(i), differences);
			}
		}
		else if ((expected.isNumber() && actual.isNumber())
				? expected.decimalValue().compareTo(actual.decimalValue()) != 0 : !expected.equals(actual)) {
			differences.add(describe(path, show(expected), show(actual)));
		}
	}

	static String describe(String what, Object expected, Object actual) {
		return what + ": expected " + expected + " but was " + actual;
	}

	private static String step(String name) {
		return name.matches("[\\p{L}\\p{N}_-]+") ? "." + name
				: "['" + name.replace("\\", "\\\\").replace("'", "\\'") + "']";
	}

	private static String show(JsonNode value) {
		return value.isMissingNode() ? "nothing" : value.toString();
	}

}
