package dev.sluice.json;

import java.util.Map;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A pattern in the dialect of Rust's regex crate, matched in linear time by RE2/J.
 * Thread-safe.
 * <p>
 * RE2/J finds word boundaries only between ASCII characters. For a pattern with
 * {@code \b}, non-ASCII text is therefore <em>framed</em>: each character is put between
 * two ASCII characters of its own kind, word or non-word. The pattern is rewritten to
 * match these triples.
 */
final class Regex {

	private final Pattern plain;

	private final @Nullable Pattern framed;

	private Regex(Pattern plain, @Nullable Pattern framed) {
		this.plain = plain;
		this.framed = framed;
	}

	static Regex compile(String pattern) {
		try {
			RustRegexTranslator plain = new RustRegexTranslator(pattern, false);
			return new Regex(Pattern.compile(plain.translate()), !plain.hasUnicodeBoundary() ? null
					: Pattern.compile("\\A(?s:...)*?(" + new RustRegexTranslator(pattern, true).translate() + ")"));
		}
		catch (PatternSyntaxException ex) {
			throw new TemplateException("the pattern " + pattern + " is not valid (" + ex.getDescription() + ")",
					"Correct it. Patterns run in linear time, so they have no look-around and no back-references");
		}
	}

	/** Compiles a pattern that must match the whole text. */
	static Regex compileWhole(String pattern) {
		// Alone first, so that its own parentheses are known to be balanced.
		compile(pattern);
		return compile("\\A(?:" + pattern + ")\\z");
	}

	/** Returns a measure of the most work that one character can take. */
	int size() {
		return this.plain.programSize();
	}

	/** Returns the number of the group with a number or a name. */
	int group(String group) {
		Map<String, Integer> named = this.plain.namedGroups();
		int number = named.getOrDefault(group, JsonPath.indexOf(group.strip()));
		if (number < 0 || number > this.plain.groupCount()) {
			throw new TemplateException("the pattern has no group " + group, "Use a number from 0 to "
					+ this.plain.groupCount() + (named.isEmpty() ? "" : ", or one of " + named.keySet()));
		}
		return number;
	}

	boolean isFoundIn(String text) {
		return (this.framed != null && !isAscii(text)) ? this.framed.matcher(frame(text)).find()
				: this.plain.matcher(text).find();
	}

	/**
	 * Returns a group of the first match, or null if there is none or it took no part.
	 */
	@Nullable String firstMatch(String text, int group) {
		if (this.framed == null || isAscii(text)) {
			return find(this.plain, text, group);
		}
		String found = find(this.framed, frame(text), group + 1);
		return (found != null) ? unframe(found) : null;
	}

	private static @Nullable String find(Pattern pattern, String text, int group) {
		Matcher matcher = pattern.matcher(text);
		return matcher.find() ? matcher.group(group) : null;
	}

	private static boolean isAscii(String text) {
		return text.chars().allMatch((c) -> c < 0x80);
	}

	private static String frame(String text) {
		StringBuilder framed = new StringBuilder(3 * text.length());
		text.codePoints().forEach((c) -> {
			char frame = UnicodeClasses.isWord(c) ? 'w' : ((c == '\n') ? '\n' : ' ');
			framed.append(frame).appendCodePoint(c).append(frame);
		});
		return framed.toString();
	}

	private static String unframe(String framed) {
		StringBuilder text = new StringBuilder();
		for (int i = 1; i < framed.length(); i += Character.charCount(framed.codePointAt(i)) + 2) {
			text.appendCodePoint(framed.codePointAt(i));
		}
		return text.toString();
	}

}
