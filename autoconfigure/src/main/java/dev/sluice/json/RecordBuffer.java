package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

import dev.sluice.serde.internal.JsonSyntax;

/**
 * One record's bytes, followed by everything that processors write for it. A value is a
 * start and an end position in this array, so copying it costs nothing until the output
 * is assembled.
 */
final class RecordBuffer {

	private static final int INITIAL_CAPACITY = 256;

	/** A larger array is released when a much smaller record follows. */
	private static final int RETAINED_CAPACITY = 4 << 20;

	/**
	 * Room for the values that processors write, one intermediate copy, and the output.
	 */
	private static final int OUTPUTS_PER_RECORD = 3;

	/** Always has eight spare bytes past {@link #size}, for reading whole words. */
	byte[] bytes = new byte[INITIAL_CAPACITY];

	int size;

	int recordBytes;

	private OutputLimit outputLimit = OutputLimit.NONE;

	private int maxSize = Integer.MAX_VALUE - 2 * Long.BYTES;

	/**
	 * The size up to which an append needs neither a larger array nor the limit checked.
	 */
	private int uncheckedSize = INITIAL_CAPACITY - Long.BYTES;

	static byte[] quoted(String text) {
		RecordBuffer buffer = new RecordBuffer();
		buffer.appendString(text);
		return buffer.copy(0, buffer.size);
	}

	/** Replaces the content with a record and a zero byte, which ends any token. */
	void load(byte[] record) {
		clear(record.length);
		append(record);
		append('\0');
	}

	/** Empties the buffer, and gives it the limits for a record of a size. */
	void clear(int recordBytes) {
		if (this.bytes.length > RETAINED_CAPACITY && recordBytes < this.bytes.length / 8) {
			this.bytes = new byte[INITIAL_CAPACITY];
		}
		this.recordBytes = recordBytes;
		this.outputLimit = OutputLimit.forInput(recordBytes);
		this.maxSize = recordBytes + OUTPUTS_PER_RECORD * this.outputLimit.bytes();
		this.uncheckedSize = Math.min(this.maxSize, this.bytes.length - Long.BYTES);
		this.size = 0;
	}

	OutputLimit outputLimit() {
		return this.outputLimit;
	}

	void append(char ascii) {
		reserve(1);
		this.bytes[this.size++] = (byte) ascii;
	}

	void append(byte[] more) {
		append(more, 0, more.length);
	}

	void append(byte[] source, int start, int end) {
		reserve(end - start);
		System.arraycopy(source, start, this.bytes, this.size, end - start);
		this.size += end - start;
	}

	void appendString(String text) {
		this.outputLimit.check(text.length());
		append('"');
		int i = 0;
		while (i < text.length()) {
			char c = text.charAt(i);
			int end = endOfNonAscii(text, i);
			if (end > i) {
				append(text.substring(i, end).getBytes(StandardCharsets.UTF_8));
			}
			else if (c >= ' ' && c != '"' && c != '\\' && c < 0x80) {
				append(c);
			}
			else {
				appendEscape(c);
			}
			i = Math.max(end, i + 1);
		}
		append('"');
	}

	// Half a surrogate pair has no UTF-8, so it ends the run and is escaped.
	private static int endOfNonAscii(String text, int start) {
		int i = start;
		while (i < text.length() && text.charAt(i) >= 0x80) {
			int c = text.codePointAt(i);
			if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
				break;
			}
			i += Character.charCount(c);
		}
		return i;
	}

	private void appendEscape(char c) {
		append('\\');
		int known = JsonSyntax.ESCAPED.indexOf(c);
		if (known >= 0) {
			append(JsonSyntax.ESCAPES.charAt(known));
		}
		else {
			append(("u" + HexFormat.of().toHexDigits(c)).getBytes(StandardCharsets.UTF_8));
		}
	}

	/** Returns the content of a valid JSON string, whose span includes its quotes. */
	String string(int start, int end) {
		return JsonSyntax.content(this.bytes, start, end);
	}

	String text(int start, int end) {
		return new String(this.bytes, start, end - start, StandardCharsets.UTF_8);
	}

	boolean contains(char ascii, int start, int end) {
		return IntStream.range(start, end).anyMatch((i) -> this.bytes[i] == ascii);
	}

	byte[] copy(int start, int end) {
		return Arrays.copyOfRange(this.bytes, start, end);
	}

	private void reserve(int more) {
		if (more > this.uncheckedSize - this.size) {
			grow((long) this.size + more);
		}
	}

	private void grow(long needed) {
		if (needed > this.maxSize) {
			throw new JsonRecordException("The output and its intermediate values are larger than " + OUTPUTS_PER_RECORD
					+ " times the limit of " + this.outputLimit);
		}
		this.uncheckedSize = (int) Math.min(this.maxSize, needed + needed / 2);
		this.bytes = Arrays.copyOf(this.bytes, this.uncheckedSize + Long.BYTES);
	}

}
