package dev.sluice.schema.protobuf;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import com.google.protobuf.TextFormat;

/**
 * Splits the text of a {@code .proto} file into words, quoted strings and symbols. A
 * syntax error is an {@link IllegalArgumentException} that gives the line.
 */
final class ProtoTokens {

	private static final Pattern SKIPPED = Pattern.compile("[\\s\\uFEFF]++|//[^\\n]*+|/\\*(?s:.*?)\\*/");

	private static final Pattern TOKEN = Pattern
		.compile("[\\w.]++|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|(?!/\\*)[^\"']");

	private final String text;

	private final Matcher skipped;

	private final Matcher token;

	private int position;

	private String current = "";

	ProtoTokens(String text) {
		this.text = text;
		this.skipped = SKIPPED.matcher(text);
		this.token = TOKEN.matcher(text);
		advance();
	}

	boolean hasNext() {
		return !this.current.isEmpty();
	}

	boolean isAt(String expected) {
		return this.current.equals(expected);
	}

	boolean isAtString() {
		return this.current.startsWith("\"") || this.current.startsWith("'");
	}

	String next() {
		if (!hasNext()) {
			throw error("the text ends too early");
		}
		String taken = this.current;
		advance();
		return taken;
	}

	boolean accept(String expected) {
		if (!isAt(expected)) {
			return false;
		}
		advance();
		return true;
	}

	void expect(String expected) {
		if (!accept(expected)) {
			throw error("expected '" + expected + "'");
		}
	}

	int nextInt() {
		try {
			return Integer.decode(accept("-") ? "-" + next() : next());
		}
		catch (NumberFormatException ex) {
			throw error("expected a number");
		}
	}

	/** Takes adjacent string literals, and returns their content with its escapes. */
	String nextEscapedString() {
		if (!isAtString()) {
			throw error("expected a string");
		}
		StringBuilder content = new StringBuilder();
		while (isAtString()) {
			String literal = next();
			content.append(literal, 1, literal.length() - 1);
		}
		return content.toString();
	}

	String nextString() {
		try {
			return TextFormat.unescapeBytes(nextEscapedString()).toStringUtf8();
		}
		catch (IOException ex) {
			throw error("a string has an invalid escape");
		}
	}

	/**
	 * Takes and joins the tokens before the first of some symbols that is outside braces.
	 */
	String textBefore(String... ends) {
		StringBuilder taken = new StringBuilder();
		int depth = 0;
		while (depth > 0 || !List.of(ends).contains(this.current)) {
			depth += isAt("{") ? 1 : isAt("}") ? -1 : 0;
			taken.append(next()).append((depth > 0) ? " " : "");
		}
		return taken.toString();
	}

	IllegalArgumentException error(String problem) {
		long line = 1 + this.text.chars().limit(this.position).filter((each) -> each == '\n').count();
		return new IllegalArgumentException("line " + line + ": " + problem);
	}

	private void advance() {
		while (this.skipped.region(this.position, this.text.length()).lookingAt()) {
			this.position = this.skipped.end();
		}
		if (this.position == this.text.length()) {
			this.current = "";
		}
		else if (this.token.region(this.position, this.text.length()).lookingAt()) {
			this.current = this.token.group();
			this.position = this.token.end();
		}
		else {
			throw error("a string or comment is not closed");
		}
	}

}
