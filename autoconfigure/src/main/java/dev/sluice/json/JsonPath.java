package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import dev.sluice.serde.JsonMapping;

/**
 * The way to one value in a record.
 *
 * @param text the path as its author wrote it
 * @param steps the keys and indexes, from the root
 */
record JsonPath(String text, List<Step> steps) {

	private static final Pattern STEP = Pattern
		.compile("\\.(?<dotted>[^.\\[\\]]+)|\\[\\s*(?:(?<index>\\d{1,9})|'(?<single>(?:[^'\\\\]++|\\\\.)*+)'"
				+ "|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\")\\s*]");

	private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,8}");

	private static final String SYNTAX = "Write it like $.a.b, $.a[0] or $['dotted.key']";

	static JsonPath parse(String text) {
		if (text.isEmpty()) {
			throw new TemplateException("a path is empty", SYNTAX + ", or $ for the whole record");
		}
		if (!text.startsWith("$")) {
			return new JsonPath(text, List.of(new Step(text, Kind.KEY)));
		}
		List<Step> steps = new ArrayList<>();
		Matcher matcher = STEP.matcher(text);
		for (int at = 1; at < text.length(); at = matcher.end()) {
			if (text.startsWith("[*]", at) || (text + ".").startsWith(".*.", at) || text.startsWith("..", at)) {
				throw new TemplateException("the path " + text + " has a wildcard, but a path names one value", SYNTAX);
			}
			if (!matcher.region(at, text.length()).lookingAt()) {
				throw new TemplateException("the path " + text + " cannot be read from character " + (at + 1), SYNTAX);
			}
			steps.add(step(matcher));
		}
		if (steps.size() > JsonMapping.MAX_DEPTH) {
			throw new TemplateException("a path has more than " + JsonMapping.MAX_DEPTH + " steps", "Shorten it");
		}
		return new JsonPath(text, List.copyOf(steps));
	}

	private static Step step(Matcher matcher) {
		String dotted = matcher.group("dotted");
		if (dotted != null) {
			return new Step(dotted, (indexOf(dotted) >= 0) ? Kind.EITHER : Kind.KEY);
		}
		if (matcher.group("index") != null) {
			return new Step(Integer.valueOf(matcher.group("index")).toString(), Kind.INDEX);
		}
		String quoted = (matcher.group("single") != null) ? matcher.group("single") : matcher.group("double");
		return new Step(quoted.replaceAll("\\\\(.)", "$1"), Kind.KEY);
	}

	/** Gives the array index that a name spells, or -1. */
	static int indexOf(String name) {
		return INDEX.matcher(name).matches() ? Integer.parseInt(name) : -1;
	}

	/** Counts the leading steps that name the same places in both paths. */
	int sharedSteps(JsonPath other) {
		int shared = 0;
		while (shared < Math.min(size(), other.size())
				&& this.steps.get(shared).name().equals(other.steps.get(shared).name())) {
			shared++;
		}
		return shared;
	}

	/** Tells whether the other path is this one or lies inside it. */
	boolean contains(JsonPath other) {
		return sharedSteps(other) == size();
	}

	int size() {
		return this.steps.size();
	}

	@Override
	public String toString() {
		return this.text;
	}

	record Step(String name, Kind kind) {
	}

	enum Kind {

		KEY, INDEX,

		/** As in {@code $.a.1}: an index, unless it meets an object. */
		EITHER

	}

}
