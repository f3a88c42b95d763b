package dev.sluice.json;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.internal.JsonSyntax;

/**
 * A parsed path to one value in a record, or with {@code [*]} to one in each element of
 * an array.
 *
 * @param text the path as its author wrote it
 * @param steps the keys and indexes, from the root
 */
record JsonPath(String text, List<Step> steps) {

	private static final Pattern STEP = Pattern.compile(
			"\\.(?<dotted>[^.\\[\\]]+)|\\[\\s*(?:(?<index>\\d{1,9})|(?<wildcard>\\*)|'(?<single>(?:[^'\\\\]++|\\\\.)*+)'"
					+ "|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\")\\s*]");

	private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,8}");

	private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\p{N}_-]+");

	private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

	private static final String SYNTAX = "Write it like $.a.b, $.a[0], $.a[*].b or $['dotted.key']";

	static final JsonPath ROOT = of(List.of());

	static JsonPath parse(String text) {
		if (text.isEmpty()) {
			throw new TemplateException("a path is empty", SYNTAX + ", or $ for the whole record");
		}
		if (!text.startsWith("$")) {
			return new JsonPath(text, List.of(Step.key(text)));
		}
		List<Step> steps = new ArrayList<>();
		Matcher matcher = STEP.matcher(text);
		for (int at = 1; at < text.length(); at = matcher.end()) {
			if ((text + ".").startsWith(".*.", at) || text.startsWith("..", at)) {
				throw new TemplateException("the path " + text + " has a wildcard other than [*]", SYNTAX);
			}
			if (!matcher.region(at, text.length()).lookingAt()) {
				throw new TemplateException("the path " + text + " cannot be read from character " + (at + 1), SYNTAX);
			}
			steps.add(parseStep(matcher));
		}
		if (steps.size() > JsonMapping.MAX_DEPTH) {
			throw new TemplateException("a path has more than " + JsonMapping.MAX_DEPTH + " steps", "Shorten it");
		}
		return new JsonPath(text, List.copyOf(steps));
	}

	private static Step parseStep(Matcher matcher) {
		String dotted = matcher.group("dotted");
		if (dotted != null) {
			return new Step(dotted, (indexOf(dotted) >= 0) ? Kind.EITHER : Kind.KEY, false);
		}
		if (matcher.group("wildcard") != null) {
			return Step.WILDCARD;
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

	/** Counts the leading steps that can name the same places in both paths. */
	int sharedSteps(JsonPath other) {
		int shared = 0;
		while (shared < Math.min(size(), other.size()) && step(shared).meets(other.step(shared))) {
			shared++;
		}
		return shared;
	}

	/** Tells whether every value of the other path is one of this path or lies in one. */
	boolean contains(JsonPath other) {
		return size() <= other.size() && IntStream.range(0, size()).allMatch((i) -> step(i).covers(other.step(i)));
	}

	/**
	 * Tells whether some value of the other path can be one of this path or lie in one.
	 * All the elements of an array count as that array.
	 */
	boolean mayContain(JsonPath other) {
		return this.steps.stream().skip(sharedSteps(other)).allMatch(Step::isWildcard) && overlaps(other);
	}

	boolean overlaps(JsonPath other) {
		return sharedSteps(other) == Math.min(size(), other.size());
	}

	JsonPath prefix(int length) {
		return of(this.steps.subList(0, length));
	}

	JsonPath suffix(int start) {
		return of(this.steps.stream().skip(start).toList());
	}

	JsonPath append(Step step) {
		return append(of(List.of(step)));
	}

	JsonPath append(JsonPath rest) {
		return of(Stream.concat(this.steps.stream(), rest.steps.stream()).toList());
	}

	int wildcards() {
		return (int) this.steps.stream().filter(Step::isWildcard).count();
	}

	/** Returns the part up to and including the last wildcard, or the root. */
	JsonPath elements() {
		return prefix(this.steps.lastIndexOf(Step.WILDCARD) + 1);
	}

	/**
	 * Replaces a path that may contain this one by another.
	 * @param oldPrefix the path to replace
	 * @param newPrefix its replacement
	 * @param paired how many of their first wildcards stand for the same index in both
	 * @return the path to the same value under the new prefix
	 */
	JsonPath relocated(JsonPath oldPrefix, JsonPath newPrefix, int paired) {
		Iterator<Step> indexes = IntStream.range(0, Math.min(size(), oldPrefix.size()))
			.filter((i) -> oldPrefix.step(i).isWildcard())
			.limit(paired)
			.mapToObj(this::step)
			.iterator();
		List<Step> start = new ArrayList<>(newPrefix.steps);
		start.replaceAll((step) -> (step.isWildcard() && indexes.hasNext()) ? indexes.next() : step);
		return of(start).append(suffix(oldPrefix.size()));
	}

	/**
	 * Lists what this path can be once another path is removed, which moves the later
	 * elements of an array up.
	 * @param removed the other path
	 * @param change -1, or 1 to find what this path was before the removal
	 * @return the paths to the same value
	 */
	List<JsonPath> shifted(JsonPath removed, int change) {
		int at = removed.size() - 1;
		int first = removed.lastIndex();
		int index = (first >= 0 && at < size() && removed.prefix(at).overlaps(this)) ? indexOf(step(at).name()) : -1;
		if (index < 0 || Math.min(index, index + change) < first) {
			return List.of(this);
		}
		JsonPath moved = prefix(at).append(new Step(String.valueOf(index + change), step(at).kind(), false))
			.append(suffix(at + 1));
		boolean certain = removed.step(at).kind() == Kind.INDEX && removed.prefix(at).contains(this);
		return certain ? List.of(moved) : List.of(moved, this);
	}

	/** Returns the array index that the last step spells, or -1. */
	int lastIndex() {
		return this.steps.isEmpty() ? -1 : indexOf(step(size() - 1).name());
	}

	Step step(int index) {
		return this.steps.get(index);
	}

	int size() {
		return this.steps.size();
	}

	@Override
	public String toString() {
		return this.text;
	}

	record Step(String name, Kind kind, boolean quoted) {

		static final Step WILDCARD = new Step("*", Kind.INDEX, false);

		static Step key(String name) {
			return new Step(name, Kind.KEY, false);
		}

		boolean isWildcard() {
			return equals(WILDCARD);
		}

		boolean covers(Step other) {
			return isWildcard() ? other.kind != Kind.KEY : !other.isWildcard() && this.name.equals(other.name);
		}

		boolean meets(Step other) {
			return covers(other) || other.covers(this);
		}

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
