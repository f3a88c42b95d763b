package dev.sluice.json;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/**
 * Makes JSON texts and paths from so few names that the paths often hit.
 */
final class RandomJson {

	/** Each name, then other ways to spell it. */
	private static final List<List<String>> KEYS = List.of(List.of("a", "\\u0061"), List.of("b"), List.of("1"),
			List.of("żółć", "\\u017c\\u00F3łć"), List.of("a_name_that_is_long_1_and_goes_on"),
			List.of("a_name_that_is_long_2_and_goes_on"), List.of(""));

	private static final List<String> SCALARS = List.of("0", "-0.0", "12", "1234567890123456789012345", "1.50", "2E+3",
			"-1e-7", "true", "false", "null", "\"\"", "\"plain text of some length\"",
			"\"q\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "\"é€😀 \u007f\"", "\"\\ud83d\\ude00\\u0000\"", "\"{[,:]}\"");

	private final Random random;

	RandomJson(long seed) {
		this.random = new Random(seed);
	}

	int below(int bound) {
		return this.random.nextInt(bound);
	}

	String value(int depth) {
		int kind = (depth == 0) ? 0 : below(5);
		if (kind == 0) {
			return space() + pick(SCALARS) + space();
		}
		StringJoiner members = (kind == 1) ? new StringJoiner(",", "[", space() + "]")
				: new StringJoiner(",", "{", space() + "}");
		for (int i = below(6); i > 0; i--) {
			members.add(((kind == 1) ? "" : space() + '"' + pick(pick(KEYS)) + '"' + space() + ":") + value(depth - 1));
		}
		return space() + members + space();
	}

	String path() {
		StringBuilder path = new StringBuilder("$");
		for (int i = (below(12) == 0) ? 0 : 1 + below(3); i > 0; i--) {
			path.append(switch (below(8)) {
				case 0 -> "[" + below(4) + "]";
				case 1 -> "." + below(2);
				case 2, 3, 4 -> pick(List.of(".a", ".b"));
				default -> "['" + pick(KEYS).get(0) + "']";
			});
		}
		return path.toString();
	}

	/** Mostly has the arrays of objects that {@link #wildcardPath()} looks for. */
	String withArrays() {
		return object(2);
	}

	private String object(int depth) {
		StringJoiner members = new StringJoiner(",", "{" + space(), "}");
		for (int i = below(4); i > 0; i--) {
			members.add(pick(List.of("\"a\":", "\"\\u0061\" :", "\"b\":"))
					+ ((depth == 0) ? value(below(2)) : array(depth)));
		}
		return members.toString();
	}

	private String array(int depth) {
		if (below(12) == 0) {
			return value(1);
		}
		StringJoiner elements = new StringJoiner(space() + "," + space(), "[" + space(), space() + "]");
		for (int i = below(4); i > 0; i--) {
			elements.add((below(10) == 0) ? pick(List.of("null", array(depth))) : object(depth - 1));
		}
		return elements.toString();
	}

	String wildcardPath() {
		return "$" + pick(List.of(".a", ".b"))
				+ pick(List.of("[*]", "[*]", "[*].a[*]", "[*].b[*]", "[0].a[*]", "[*][*]", "[*].a[1].b[*]"))
				+ pick(List.of("", ".a", ".a", ".b", ".a.b", ".a[0]"));
	}

	private String space() {
		return pick(List.of("", "", "", "", " ", "\r\n\t"));
	}

	private <T> T pick(List<T> choices) {
		return choices.get(below(choices.size()));
	}

}
