package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Collects the bytes of one record's JSON. Every member is followed by a comma, and a
 * closing bracket replaces the last one.
 */
final class JsonOutputBuffer {

	/** Deeper records, and cyclic ones, go to the mapper. */
	static final int MAX_DEPTH = 100;

	private static final int MAX_DIGITS = 18;

	/** With more places, a small BigDecimal may be written with an exponent. */
	private static final int MAX_PLACES = 6;

	private static final HexFormat HEX = HexFormat.of().withUpperCase();

	private static final long[] POWERS = LongStream.iterate(1, (power) -> power * 10).limit(MAX_DIGITS + 1).toArray();

	/** The characters that are copied as they are. A look-up beats four comparisons. */
	private static final boolean[] PLAIN = new boolean[256];

	static {
		IntStream.range(0, PLAIN.length).forEach((c) -> PLAIN[c] = c >= ' ' && c <= 0x7F && c != '"' && c != '\\');
	}

	private byte[] bytes;

	private int size;

	private int depth;

	JsonOutputBuffer(byte[] buffer) {
		this.bytes = buffer;
	}

	void open(char bracket) {
		if (++this.depth > MAX_DEPTH) {
			throw NeedsMapperException.unusualValue();
		}
		add(bracket);
	}

	void endName() {
		add(':');
	}

	void endMember() {
		add(',');
	}

	void close(char bracket) {
		this.depth--;
		this.size -= (this.bytes[this.size - 1] == ',') ? 1 : 0;
		add(bracket);
	}

	private void add(char ascii) {
		reserve(1)[this.size++] = (byte) ascii;
	}

	void add(byte[] more) {
		System.arraycopy(more, 0, reserve(more.length), this.size, more.length);
		this.size += more.length;
	}

	void add(EncodedName name) {
		name.copyTo(reserve(name.length() + 2 * Long.BYTES), this.size);
		this.size += name.length();
	}

	/** Adds a number or a keyword. */
	void addLiteral(String ascii) {
		byte[] into = reserve(ascii.length());
		for (int i = 0; i < ascii.length(); i++) {
			into[this.size++] = (byte) ascii.charAt(i);
		}
	}

	void addNull() {
		addLiteral("null");
	}

	/** Adds a string that is known to be ASCII and to need no escape. */
	@SuppressWarnings("deprecation") // This getBytes copies ASCII without an encoder.
	void addQuoted(String ascii) {
		int length = ascii.length();
		byte[] into = reserve(length + 2);
		into[this.size] = '"';
		ascii.getBytes(0, length, into, this.size + 1);
		into[this.size + length + 1] = '"';
		this.size += length + 2;
	}

	void addString(String text, boolean combinesSurrogates) {
		if (!addPlainString(text)) {
			addAnyString(text, combinesSurrogates);
		}
	}

	/** Adds a string if it is ASCII and needs no escape. */
	private boolean addPlainString(String text) {
		int length = text.length();
		byte[] into = reserve(length + 2);
		int content = this.size + 1;
		for (int i = 0; i < length; i++) {
			char c = text.charAt(i);
			if (c >= PLAIN.length || !PLAIN[c]) {
				return false;
			}
			into[content + i] = (byte) c;
		}
		into[content - 1] = '"';
		into[content + length] = '"';
		this.size = content + length + 1;
		return true;
	}

	/** Encodes and escapes in one pass, because two would be slower than the mapper. */
	private void addAnyString(String text, boolean combinesSurrogates) {
		byte[] into = reserve(Math.multiplyExact(text.length() + 1, 3));
		int at = this.size;
		into[at++] = '"';
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			if (c < 0x80 && PLAIN[c]) {
				into[at++] = (byte) c;
			}
			else if (c < 0x80 && JsonSyntax.ESCAPED.indexOf(c) >= 0) {
				into[at++] = '\\';
				into[at++] = (byte) JsonSyntax.ESCAPES.charAt(JsonSyntax.ESCAPED.indexOf(c));
			}
			else if (c >= 0x80 && c < 0x800) {
				into[at++] = (byte) (0xC0 | c >> 6);
				into[at++] = (byte) (0x80 | (c & 0x3F));
			}
			else if (c >= 0x800 && !Character.isSurrogate(c)) {
				into[at++] = (byte) (0xE0 | c >> 12);
				into[at++] = (byte) (0x80 | (c >> 6 & 0x3F));
				into[at++] = (byte) (0x80 | (c & 0x3F));
			}
			else if (c < 0x80 || !combinesSurrogates) {
				this.size = at;
				addLiteral("\\u" + HEX.toHexDigits(c));
				into = reserve(3 * (text.length() - i));
				at = this.size;
			}
			else if (Character.isSupplementaryCodePoint(text.codePointAt(i))) {
				System.arraycopy(text.substring(i, i + 2).getBytes(StandardCharsets.UTF_8), 0, into, at, 4);
				at += 4;
				i++;
			}
			else {
				throw NeedsMapperException.unusualValue();
			}
		}
		into[at++] = '"';
		this.size = at;
	}

	void addInteger(long number) {
		if (number > -POWERS[MAX_DIGITS] && number < POWERS[MAX_DIGITS]) {
			addNumber(number, 0);
		}
		else {
			addLiteral(Long.toString(number));
		}
	}

	/** Adds what the number's {@code toString()} gives. */
	void addDecimal(BigDecimal number) {
		if (isShortAndPlain(number)) {
			addNumber(number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
		}
		else {
			addLiteral(number.toString());
		}
	}

	/** Tells whether a number's digits fit a long, and it has no exponent. */
	static boolean isShortAndPlain(BigDecimal number) {
		return number.getClass() == BigDecimal.class && number.scale() >= 0 && number.scale() <= MAX_PLACES
				&& number.precision() <= MAX_DIGITS;
	}

	private void addNumber(long unscaled, int scale) {
		byte[] into = reserve(MAX_DIGITS + 2);
		if (unscaled < 0) {
			into[this.size++] = '-';
		}
		long rest = Math.abs(unscaled);
		// 1233 / 4096 is just under the logarithm of two.
		int digits = ((Long.SIZE - Long.numberOfLeadingZeros(rest)) * 1233) >>> 12;
		digits = Math.max(scale + 1, (rest >= POWERS[digits]) ? digits + 1 : digits);
		int start = this.size;
		int point = start + digits - scale;
		this.size = start + digits + ((scale > 0) ? 1 : 0);
		for (int at = this.size - 1; at >= start; at--) {
			if (at == point) {
				into[at] = '.';
			}
			else {
				long tens = rest / 10;
				into[at] = (byte) ('0' + rest - 10 * tens);
				rest = tens;
			}
		}
	}

	byte[] toBytes() {
		return Arrays.copyOf(this.bytes, this.size);
	}

	private byte[] reserve(int more) {
		if (more > this.bytes.length - this.size) {
			this.bytes = Arrays.copyOf(this.bytes, Math.max(2 * this.bytes.length, Math.addExact(this.size, more)));
		}
		return this.bytes;
	}

}
