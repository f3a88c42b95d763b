package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.jspecify.annotations.Nullable;

/**
 * JSON that is being written. Every member is followed by a comma, and closing takes the
 * last one back.
 */
final class Draft {

	private static final int MOST_DEPTH = 100;

	private static final int MOST_DIGITS = 18;

	/** With more places, a small BigDecimal may be written with an exponent. */
	private static final int MOST_PLACES = 6;

	private static final long[] POWERS = LongStream.iterate(1, (power) -> power * 10).limit(MOST_DIGITS + 1).toArray();

	/** A look-up is quicker than four comparisons. */
	private static final boolean[] PLAIN = new boolean[256];

	static {
		IntStream.range(0, PLAIN.length).forEach((c) -> PLAIN[c] = isPlain(c));
	}

	/**
	 * What to note once the mapper has confirmed this text, because it holds a new case.
	 */
	@Nullable List<Runnable> novelties;

	private byte[] bytes;

	private int size;

	private int depth;

	Draft(byte[] room) {
		this.bytes = room;
	}

	void open(char bracket) {
		if (++this.depth > MOST_DEPTH) {
			throw ValueReader.leftToTheMapper();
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

	void add(Name name) {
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

	/** Adds a string that is ASCII and needs no escape, and else nothing. */
	boolean addPlainString(String text) {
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

	/**
	 * Adds a string, unless it has half a surrogate pair or a rare control character.
	 * Encoding it first and escaping it then would be slower than the mapper.
	 */
	boolean addString(String text) {
		byte[] into = reserve(Math.multiplyExact(text.length() + 1, 3));
		int at = this.size;
		into[at++] = '"';
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			if (c < 0x80 && (PLAIN[c] || c == 0x7F)) {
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
			else if (Character.isSupplementaryCodePoint(text.codePointAt(i))) {
				System.arraycopy(text.substring(i, i + 2).getBytes(StandardCharsets.UTF_8), 0, into, at, 4);
				at += 4;
				i++;
			}
			else {
				return false;
			}
		}
		into[at++] = '"';
		this.size = at;
		return true;
	}

	static boolean isPlain(int c) {
		return c >= ' ' && c <= '~' && c != '"' && c != '\\';
	}

	void addWhole(long number) {
		if (number > -POWERS[MOST_DIGITS] && number < POWERS[MOST_DIGITS]) {
			addNumber(number, 0);
		}
		else {
			addLiteral(Long.toString(number));
		}
	}

	/** Adds a number that is written without an exponent, and else nothing. */
	boolean addDecimal(BigDecimal number) {
		int scale = number.scale();
		if (number.getClass() == BigDecimal.class && scale >= 0 && scale <= MOST_PLACES
				&& number.precision() <= MOST_DIGITS) {
			addNumber(number.scaleByPowerOfTen(scale).longValue(), scale);
			return true;
		}
		String text = number.toString();
		boolean plain = text.indexOf('E') < 0 && text.indexOf('e') < 0;
		if (plain) {
			addLiteral(text);
		}
		return plain;
	}

	private void addNumber(long unscaled, int scale) {
		byte[] into = reserve(MOST_DIGITS + 2);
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

	void addNovelty(Runnable confirm) {
		this.novelties = (this.novelties != null) ? this.novelties : new ArrayList<>();
		this.novelties.add(confirm);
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
