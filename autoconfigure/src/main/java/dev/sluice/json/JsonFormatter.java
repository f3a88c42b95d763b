package dev.sluice.json;

import java.util.BitSet;

/**
 * Indents the JSON in a text. Text from an opening bracket on counts as JSON if it
 * follows the grammar until the bracket closes, until the text ends, or at least up to a
 * key and its colon.
 */
final class JsonFormatter {

	private final String text;

	private final OutputLimit limit;

	private final StringBuilder out;

	private final BitSet objects = new BitSet();

	private int depth;

	private Expected expected = Expected.VALUE;

	private boolean sawKey;

	private JsonFormatter(String text, OutputLimit limit) {
		this.limit = limit;
		this.text = text;
		this.out = new StringBuilder(text.length() + text.length() / 2);
	}

	static String format(String text, OutputLimit limit) {
		return new JsonFormatter(text, limit).format();
	}

	private String format() {
		int copied = 0;
		int i = 0;
		while (i < this.text.length()) {
			char c = this.text.charAt(i);
			if (c == '{' || c == '[') {
				this.out.append(this.text, copied, i);
				i = candidate(i);
				copied = i;
			}
			else {
				i++;
			}
		}
		return this.out.append(this.text, copied, i).toString();
	}

	// The search resumes where a candidate fails, not at its start, to
	// keep the time linear.
	private int candidate(int start) {
		int mark = this.out.length();
		this.depth = 0;
		this.expected = Expected.VALUE;
		this.sawKey = false;
		int end = start;
		do {
			int next = end;
			while (next < this.text.length() && " \t\r\n".indexOf(this.text.charAt(next)) >= 0) {
				next++;
			}
			if (next == this.text.length()) {
				return end;
			}
			int after = token(next);
			if (after == next) {
				if (!this.sawKey) {
					this.out.setLength(mark);
					this.out.append(this.text, start, end);
				}
				return end;
			}
			end = after;
		}
		while (this.depth > 0);
		return end;
	}

	/**
	 * Writes the token at a position and returns its end, or the position if it is
	 * invalid.
	 */
	private int token(int at) {
		char c = this.text.charAt(at);
		boolean inObject = this.objects.get(this.depth);
		if (this.depth > 0 && c == (inObject ? '}' : ']')
				&& (this.expected == Expected.COMMA || this.expected == Expected.FIRST)) {
			this.depth--;
			if (this.expected == Expected.COMMA && this.depth < Formatters.MAX_INDENT) {
				Formatters.newLine(this.out, this.depth, this.limit);
			}
			return write(at, at + 1, Expected.COMMA);
		}
		if (this.expected == Expected.COMMA) {
			return (c == ',') ? write(at, at + 1, Expected.NEXT) : at;
		}
		if (this.expected == Expected.COLON) {
			this.sawKey |= c == ':';
			return (c == ':') ? write(at, at + 1, Expected.VALUE) : at;
		}
		return keyOrValue(at, inObject && this.expected != Expected.VALUE);
	}

	private int keyOrValue(int at, boolean key) {
		char c = this.text.charAt(at);
		boolean opens = c == '{' || c == '[';
		int end = (c == '"') ? endOfString(at) : (key ? at : (opens ? at + 1 : endOfScalar(at)));
		if (end == at) {
			return at;
		}
		if (this.expected != Expected.VALUE) {
			Formatters.newLine(this.out, this.depth, this.limit);
		}
		else if (this.depth > 0) {
			this.out.append(' ');
		}
		if (opens) {
			this.objects.set(++this.depth, c == '{');
		}
		return write(at, end, opens ? Expected.FIRST : (key ? Expected.COLON : Expected.COMMA));
	}

	private int write(int start, int end, Expected next) {
		this.out.append(this.text, start, end);
		this.expected = next;
		return end;
	}

	private int endOfString(int start) {
		int i = start + 1;
		while (i < this.text.length() && this.text.charAt(i) != '"') {
			i += (this.text.charAt(i) == '\\') ? 2 : 1;
		}
		return Math.min(i + 1, this.text.length());
	}

	private int endOfScalar(int start) {
		String literal = switch (this.text.charAt(start)) {
			case 't' -> "true";
			case 'f' -> "false";
			case 'n' -> "null";
			default -> "";
		};
		if (!literal.isEmpty()) {
			int length = Math.min(literal.length(), this.text.length() - start);
			return this.text.regionMatches(start, literal, 0, length) ? start + length : start;
		}
		int integer = skip(start, "-");
		int end = digits(integer);
		if (end == integer && end < this.text.length()) {
			return start;
		}
		end = digits(skip(end, "."));
		int exponent = skip(end, "eE");
		return (exponent > end) ? digits(skip(exponent, "+-")) : end;
	}

	private int skip(int at, String oneOf) {
		return (at < this.text.length() && oneOf.indexOf(this.text.charAt(at)) >= 0) ? at + 1 : at;
	}

	private int digits(int start) {
		int i = start;
		while (i < this.text.length() && this.text.charAt(i) >= '0' && this.text.charAt(i) <= '9') {
			i++;
		}
		return i;
	}

	private enum Expected {

		/** A container's first member, or its end. */
		FIRST,

		/** The member after a comma. */
		NEXT,

		COLON,

		/** The outermost value, or the one after a colon. */
		VALUE,

		/** A comma, or the container's end. */
		COMMA

	}

}
