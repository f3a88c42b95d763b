package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

import dev.sluice.serde.JsonMapping;

/**
 * Checks JSON against RFC 8259, byte by byte, without creating tokens.
 * <p>
 * Each method takes the position of a token's first byte and returns the position after
 * its last. None looks for the text's end: it must be followed by a zero byte, which is
 * valid nowhere, and by eight more bytes.
 */
public final class JsonSyntax {

	/** The letters that may follow a backslash, except {@code u}. */
	public static final String ESCAPES = "\"\\/bfnrt";

	/** What each of those letters stands for. */
	public static final String ESCAPED = "\"\\/\b\f\n\r\t";

	private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

	private static final long ONES = 0x0101010101010101L;

	private static final long TRUE = 0x65757274L;

	private static final long NULL = 0x6C6C756EL;

	private static final long FALSE = 0x65736C6166L;

	private JsonSyntax() {
	}

	public static long word(byte[] bytes, int at) {
		return (long) WORDS.get(bytes, at);
	}

	static void putWord(byte[] bytes, int at, long word) {
		WORDS.set(bytes, at, word);
	}

	public static int value(byte[] b, int i, int depth) {
		int first = b[i];
		if (first == '"') {
			return string(b, i + 1);
		}
		if (first <= '9') {
			return number(b, i);
		}
		return (first == '{' || first == '[') ? container(b, i, deeper(depth)) : literal(b, i);
	}

	private static int container(byte[] b, int start, int depth) {
		boolean object = b[start] == '{';
		int close = b[start] + 2;
		int i = space(b, start + 1);
		if (b[i] == close) {
			return i + 1;
		}
		while (true) {
			if (object) {
				i = colon(b, string(b, quote(b, i)));
			}
			i = space(b, value(b, i, depth));
			if (b[i] != ',') {
				return closing(b, i, close);
			}
			i = space(b, i + 1);
		}
	}

	public static int quote(byte[] b, int i) {
		if (b[i] != '"') {
			throw new Malformed("a key in double quotes is expected", i);
		}
		return i + 1;
	}

	public static int colon(byte[] b, int afterKey) {
		int i = space(b, afterKey);
		if (b[i] != ':') {
			throw new Malformed("a colon is expected", i);
		}
		return space(b, i + 1);
	}

	public static int closing(byte[] b, int i, int close) {
		if (b[i] != close) {
			throw new Malformed("a comma or " + (char) close + " is expected", i);
		}
		return i + 1;
	}

	private static int string(byte[] b, int content) {
		int i = plain(b, content);
		return (b[i] == '"') ? i + 1 : restOfString(b, i);
	}

	/**
	 * Finds the next quote, backslash, control character or non-ASCII byte, eight bytes
	 * at a time. Each of them leaves its top bit set in one of the three terms, and a
	 * borrow can only mark bytes after the first.
	 */
	public static int plain(byte[] b, int start) {
		for (int i = start;; i += Long.BYTES) {
			long word = word(b, i);
			long found = (((word ^ (2 * ONES)) - 0x21 * ONES) | ((word ^ ('\\' * ONES)) - ONES) | word) & (ONES << 7);
			if (found != 0) {
				return i + (Long.numberOfTrailingZeros(found) >>> 3);
			}
		}
	}

	public static int restOfString(byte[] b, int start) {
		int i = start;
		while (b[i] != '"') {
			if (b[i] < 0) {
				do {
					i = multiByte(b, i);
				}
				while (b[i] < 0);
			}
			else if (b[i] == '\\') {
				i = escape(b, i + 1);
			}
			else {
				throw new Malformed("a control character is not escaped", i);
			}
			i = plain(b, i);
		}
		return i + 1;
	}

	private static int escape(byte[] b, int i) {
		if (b[i] != 'u') {
			if (ESCAPES.indexOf(b[i]) < 0) {
				throw new Malformed("an escape is unknown", i);
			}
			return i + 1;
		}
		for (int digit = i + 1; digit <= i + 4; digit++) {
			if (!HexFormat.isHexDigit(b[digit])) {
				throw new Malformed("an escape needs four hexadecimal digits", digit);
			}
		}
		return i + 5;
	}

	// The ranges leave out overlong forms, surrogates and what lies past U+10FFFF.
	private static int multiByte(byte[] b, int i) {
		int bytes = (int) word(b, i);
		if ((bytes & 0xC0E0) == 0x80C0 && (bytes & 0x1E) != 0) {
			return i + 2;
		}
		if ((bytes & 0xC0C0F0) == 0x8080E0 && (bytes & 0x200F) != 0 && (bytes & 0x200F) != 0x200D) {
			return i + 3;
		}
		int plane = ((bytes & 0x07) << 2) | ((bytes >> 12) & 0x03);
		if ((bytes & 0xC0C0C0F8) == 0x808080F0 && plane >= 1 && plane <= 16) {
			return i + 4;
		}
		throw new Malformed("the text is not UTF-8", i);
	}

	static int number(byte[] b, int start) {
		int i = (b[start] == '-') ? start + 1 : start;
		i = (b[i] == '0') ? i + 1 : digits(b, i);
		if (b[i] == '.') {
			i = digits(b, i + 1);
		}
		if ((b[i] | 0x20) == 'e') {
			i = digits(b, (b[i + 1] == '+' || b[i + 1] == '-') ? i + 2 : i + 1);
		}
		return i;
	}

	/** Skips one or more digits, eight at a time. */
	private static int digits(byte[] b, int start) {
		for (int i = start;; i += Long.BYTES) {
			long values = word(b, i) ^ ('0' * ONES);
			long found = ((values + 0x76 * ONES) | values) & (ONES << 7);
			if (found != 0) {
				int end = i + (Long.numberOfTrailingZeros(found) >>> 3);
				if (end == start) {
					throw new Malformed("a value is missing or malformed", start);
				}
				return end;
			}
		}
	}

	static int literal(byte[] b, int i) {
		long word = word(b, i);
		if ((int) word == TRUE || (int) word == NULL) {
			return i + 4;
		}
		if ((word & 0xFFFFFFFFFFL) == FALSE) {
			return i + 5;
		}
		throw new Malformed("a value is missing or malformed", i);
	}

	public static int space(byte[] b, int i) {
		return (b[i] > ' ') ? i : longSpace(b, i);
	}

	private static int longSpace(byte[] b, int start) {
		int i = start;
		while (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
			i++;
		}
		return i;
	}

	public static boolean hasEscape(byte[] b, int start, int end) {
		for (int i = start; i < end; i++) {
			if (b[i] == '\\') {
				return true;
			}
		}
		return false;
	}

	/** Gives the text of a string that has been checked, from its quotes and escapes. */
	public static String content(byte[] b, int start, int end) {
		String raw = new String(b, start + 1, end - start - 2, StandardCharsets.UTF_8);
		int escape = raw.indexOf('\\');
		if (escape < 0) {
			return raw;
		}
		StringBuilder content = new StringBuilder(raw.length());
		int plain = 0;
		for (; escape >= 0; escape = raw.indexOf('\\', plain)) {
			content.append(raw, plain, escape);
			char kind = raw.charAt(escape + 1);
			plain = escape + ((kind == 'u') ? 6 : 2);
			content.append((kind == 'u') ? (char) HexFormat.fromHexDigits(raw, escape + 2, plain)
					: ESCAPED.charAt(ESCAPES.indexOf(kind)));
		}
		return content.append(raw, plain, raw.length()).toString();
	}

	public static int deeper(int depth) {
		if (depth == JsonMapping.MAX_DEPTH) {
			throw new Malformed("The record nests deeper than the limit of " + depth + " levels", -1);
		}
		return depth + 1;
	}

	/**
	 * The text is not JSON. It has no stack trace, because every caller throws its own.
	 */
	public static final class Malformed extends RuntimeException {

		private final int position;

		public Malformed(String problem, int position) {
			super(problem, null, false, false);
			this.position = position;
		}

		/**
		 * Says where the problem is.
		 * @return the byte, or -1 for a limit, which the message names in full
		 */
		public int position() {
			return this.position;
		}

	}

}
