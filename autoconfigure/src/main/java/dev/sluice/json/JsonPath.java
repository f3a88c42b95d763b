package dev.sluice.json;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.internal.JsonSyntax;

/**
 * A parsed path to one value in a record.
 *
 * @param text the path as its author wrote it
 * @param steps the keys and indexes, from the root
 */
record JsonPath(String text, List<Step> steps) {

	private static final Pattern STEP = Pattern
		.compile("\\.(?<dotted>[^.\\[\\]]+)|\\[\\s*(?:(?<index>\\d{1,9})|'(?<single>(?:[^'\\\\]++|\\\\.)*+)'"
				+ "|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\")\\s*]");

	private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,8}");

	private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\p{N}_-]+");

	private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

	private static final String SYNTAX = "Write it like $.a.b, $.a[0] or $['dotted.key']";

	static JsonPath parse(String text) {
		if (text.isEmpty()) {
			throw new TemplateException("a path is empty", SYNTAX + ", or $ for the whole record");
		}
		if (!text.startsWith("$")) {
			return new JsonPath(text, List.of(new Step(text, Kind.KEY, false)));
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
			return new Step(dotted, (indexOf(dotted) >= 0) ? Kind.EITHER : Kind.KEY, false);
		}
		if (matcher.group("index") != null) {
			return new Step(Integer.valueOf(matcher.group("index")).toString(), Kind.INDEX, false);
		}
		String quoted = (matcher.group("single") != null) ? matcher.group("single") : matcher.group("double");
		return new Step(ESCAPE.matcher(quoted).replaceAll((escape) -> Matcher.quoteReplacement(unescape(escape))),
				Kind.KEY, true);
	}

	/**
	 * Decodes JSON's escapes. Any other character after a backslash stands for itself.
	 */
	private static String unescape(MatchResult escape) {
		if (escape.group(1) != null) {
			return Character.toString(HexFormat.fromHexDigits(escape.group(1)));
		}
		int known = JsonSyntax.ESCAPES.indexOf(escape.group(2));
		return (known >= 0) ? String.valueOf(JsonSyntax.ESCAPED.charAt(known)) : escape.group(2);
	}

	/** Spells a key as a step in brackets. */
	static String quoted(String key) {
		return "['" + key.replace("\\", "\\\\").replace("'", "\\'") + "']";
	}

	private static JsonPath of(List<Step> steps) {
		return new JsonPath(steps.stream().map(Step::toString).collect(Collectors.joining("", "$", "")), steps);
	}

	/** Returns the array index that a name spells, or -1. */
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

	boolean overlaps(JsonPath other) {
		return contains(other) || other.contains(this);
	}

	JsonPath prefix(int length) {
		return of(this.steps.subList(0, length));
	}

	/** Replaces a path that contains this one by another. */
	JsonPath relocated(JsonPath oldPrefix, JsonPath newPrefix) {
		return of(Stream.concat(newPrefix.steps.stream(), this.steps.stream().skip(oldPrefix.size())).toList());
	}

	/** Orders paths so that the higher indexes of an array come before its lower ones. */
	int compareHigherIndexFirst(JsonPath other) {
		int shared = sharedSteps(other);
		if (shared == Math.min(size(), other.size())) {
			return Integer.compare(other.size(), size());
		}
		String name = this.steps.get(shared).name();
		String otherName = other.steps.get(shared).name();
		int byIndex = Integer.compare(indexOf(otherName), indexOf(name));
		return (byIndex != 0) ? byIndex : name.compareTo(otherName);
	}

	int size() {
		return this.steps.size();
	}

	@Override
	public String toString() {
		return this.text;
	}

	record Step(String name, Kind kind, boolean quoted) {

		@Override
		public String toString() {
			if (this.kind == Kind.INDEX) {
				return "[" + this.name + "]";
			}
			return (!this.quoted && PLAIN_KEY.matcher(this.name).matches()) ? "." + this.name
					: JsonPath.quoted(this.name);
		}

	}

	enum Kind {

		KEY, INDEX,

		/** As in {@code $.a.1}: an index, unless it meets an object. */
		EITHER

	}

}
