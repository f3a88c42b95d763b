package dev.sluice.json;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a pattern of Rust's regex crate for RE2/J. Syntax that RE2/J would read
 * differently is translated or refused. RE2/J itself reports syntax errors.
 */
final class RustRegexTranslator {

	private static final Pattern GROUP = Pattern
		.compile("\\(\\?(?:P?<(?<name>\\w+)>|(?<on>[imsuxU]*)(?:-(?<off>[imsuxU]+))?(?<end>[:)]))");

	private static final Pattern COUNT = Pattern.compile("\\{\\s*\\d+\\s*(?:,\\s*\\d*\\s*)?}");

	private static final Pattern POSIX_CLASS = Pattern.compile("\\[:\\^?[a-z]+:]");

	private static final Pattern CODE_POINT = Pattern
		.compile("\\\\(?:[xuU]\\{\\p{XDigit}+}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8})");

	private static final Pattern PROPERTY = Pattern
		.compile("\\\\[pP](?:\\{(?:(?i:script|sc|general_category|gc)[=:])?(?<long>[^}]*)}|(?<short>\\w))");

	private static final Pattern UNSUPPORTED = Pattern.compile("\\\\(?:[<>QEC1-9]|b\\{[a-z])");

	private static final Map<String, String> CATEGORIES = Map.of("Letter", "L", "Uppercase_Letter", "Lu",
			"Lowercase_Letter", "Ll", "Mark", "M", "Number", "N", "Decimal_Number", "Nd", "Punctuation", "P", "Symbol",
			"S", "Currency_Symbol", "Sc", "Separator", "Z");

	private final String pattern;

	private final boolean framed;

	private final StringBuilder out = new StringBuilder();

	private final Deque<Flags> outer = new ArrayDeque<>();

	private Flags flags = new Flags(true, false);

	private boolean unicodeBoundary;

	private int at;

	/**
	 * Prepares a translation.
	 * @param pattern the pattern
	 * @param framed whether it is to match {@link Regex framed} text
	 */
	RustRegexTranslator(String pattern, boolean framed) {
		this.pattern = pattern;
		this.framed = framed;
	}

	String translate() {
		while (skipIgnored()) {
			char c = this.pattern.charAt(this.at);
			Matcher count = ahead(COUNT);
			if (count.lookingAt()) {
				this.out.append(take(count).replaceAll("\\s", ""));
			}
			else if (c == '(') {
				openGroup();
			}
			else if ("|*+?^$)".indexOf(c) >= 0) {
				this.flags = (c == ')' && !this.outer.isEmpty()) ? this.outer.pop() : this.flags;
				this.out.append(takeCharacter());
			}
			else if (c == '\\' && isAssertion()) {
				this.out.append(takeCharacter()).append(takeCharacter());
			}
			else {
				String atom = (c == '[') ? bracketedClass() : ((c == '\\') ? escape(false) : takeCharacter());
				this.out.append(this.framed ? "(?:(?s:.)" + atom + "(?s:.))" : atom);
			}
		}
		return this.out.toString();
	}

	boolean hasUnicodeBoundary() {
		return this.unicodeBoundary;
	}

	private void openGroup() {
		Matcher group = ahead(GROUP);
		if (!group.lookingAt()) {
			this.outer.push(this.flags);
			this.out.append(takeCharacter());
			return;
		}
		take(group);
		boolean scoped = !")".equals(group.group("end"));
		if (scoped) {
			this.outer.push(this.flags);
		}
		if (group.group("name") != null) {
			this.out.append("(?P<").append(group.group("name")).append('>');
			return;
		}
		String on = group.group("on");
		String off = (group.group("off") != null) ? group.group("off") : "";
		this.flags = new Flags((this.flags.unicode() || on.contains("u")) && !off.contains("u"),
				(this.flags.verbose() || on.contains("x")) && !off.contains("x"));
		String known = (on + "-" + off).replaceAll("[ux]", "").replaceAll("-$", "");
		if (scoped || !known.isEmpty()) {
			this.out.append("(?").append(known).append(group.group("end"));
		}
	}

	private boolean isAssertion() {
		if (ahead(UNSUPPORTED).lookingAt()) {
			throw unsupported(this.pattern.substring(this.at, this.at + 2) + " at character " + (this.at + 1));
		}
		boolean boundary = lookingAt("\\b") || lookingAt("\\B");
		this.unicodeBoundary |= boundary && this.flags.unicode();
		return boundary || lookingAt("\\A") || lookingAt("\\z");
	}

	private String bracketedClass() {
		StringBuilder set = new StringBuilder(takeCharacter());
		if (lookingAt("^")) {
			set.append(takeCharacter());
		}
		int empty = set.length();
		while (skipIgnored()) {
			Matcher posix = ahead(POSIX_CLASS);
			if (lookingAt("]") && set.length() > empty) {
				return set.append(takeCharacter()).toString();
			}
			if (posix.lookingAt()) {
				set.append(take(posix));
			}
			else if (lookingAt("[") || lookingAt("&&") || lookingAt("~~")
					|| (lookingAt("--") && set.length() > empty)) {
				throw unsupported("a class inside a class, or an operation on classes");
			}
			else {
				set.append(lookingAt("\\") ? escape(true) : takeCharacter());
			}
		}
		return set.toString();
	}

	private String escape(boolean inClass) {
		Matcher codePoint = ahead(CODE_POINT);
		if (codePoint.lookingAt()) {
			return "\\x{" + take(codePoint).substring(2).replaceAll("[{}]", "") + "}";
		}
		Matcher property = ahead(PROPERTY);
		if (property.lookingAt()) {
			String name = (property.group("long") != null) ? property.group("long") : property.group("short");
			return take(property).substring(0, 2) + "{" + CATEGORIES.getOrDefault(name, name) + "}";
		}
		String escape = takeCharacter() + ((this.at < this.pattern.length()) ? takeCharacter() : "");
		if (this.flags.unicode() && escape.matches("\\\\[dswDSW]")) {
			String ranges = UnicodeClasses.rangesOf(escape.charAt(1));
			return inClass ? ranges : "[" + ranges + "]";
		}
		return escape;
	}

	/** Skips the white space and comments of {@code (?x)}, and tells if more follows. */
	private boolean skipIgnored() {
		boolean comment = false;
		for (; this.flags.verbose() && this.at < this.pattern.length(); this.at++) {
			char c = this.pattern.charAt(this.at);
			comment = c == '#' || (comment && c != '\n');
			if (!comment && !UnicodeClasses.isSpace(c)) {
				break;
			}
		}
		return this.at < this.pattern.length();
	}

	private boolean lookingAt(String text) {
		return this.pattern.startsWith(text, this.at);
	}

	private Matcher ahead(Pattern syntax) {
		return syntax.matcher(this.pattern).region(this.at, this.pattern.length());
	}

	private String take(Matcher matched) {
		this.at = matched.end();
		return matched.group();
	}

	private String takeCharacter() {
		String character = Character.toString(this.pattern.codePointAt(this.at));
		this.at += character.length();
		return character;
	}

	private TemplateException unsupported(String what) {
		return new TemplateException("the pattern " + this.pattern + " uses " + what + ", which is not supported",
				"Write it without that. A literal [ or & is \\[ or \\&, and a word boundary is \\b");
	}

	private record Flags(boolean unicode, boolean verbose) {
	}

}
