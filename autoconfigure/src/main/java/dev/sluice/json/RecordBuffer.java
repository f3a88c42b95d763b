package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

import dev.sluice.serde.internal.JsonSyntax;

/**
 * One record's bytes, followed by all that processors write for it. With everything in
 * one array, a value is two positions and copying it costs nothing until the output is
 * put together.
 */
final class RecordBuffer {

	private static final int INITIAL = 256;

	private static final int KEPT = 4 << 20;

	/** A record, the values written for it, and its output. */
	private static final int LIMIT = 4 * JsonChain.MAX_RECORD_BYTES;

	/** Always has a word to spare past {@link #size}. */
	byte[] bytes = new byte[INITIAL];

	int size;

	static byte[] quoted(String text) {
		RecordBuffer buffer = new RecordBuffer();
		buffer.appendString(text);
		return buffer.copy(0, buffer.size);
	}

	/** Starts again with a record, ended by a zero byte, which stops any token. */
	void load(byte[] record) {
		if (this.bytes.length > KEPT && record.length < KEPT / 8) {
			this.bytes = new byte[INITIAL];
		}
		this.size = 0;
		append(record);
		append('\0');
	}

	void append(char ascii) {
		reserve(1);
		this.bytes[this.size++] = (byte) ascii;
	}

	void append(byte[] more) {
		reserve(more.length);
		System.arraycopy(more, 0, this.bytes, this.size, more.length);
		this.size += more.length;
	}

	void appendOwn(int start, int end) {
		reserve(end - start);
		System.arraycopy(this.bytes, start, this.bytes, this.size, end - start);
		this.size += end - start;
	}

	void appendString(String text) {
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

	/** Gives the content of a valid JSON string, whose span includes its quotes. */
	String string(int start, int end) {
		return JsonSyntax.content(this.bytes, start, end);
	}

	String text(int start, int end) {
		return new String(this.bytes, start, end - start, StandardCharsets.UTF_8);
	}

	byte[] copy(int start, int end) {
		return Arrays.copyOfRange(this.bytes, start, end);
	}

	private void reserve(int more) {
		if (more > this.bytes.length - this.size - Long.BYTES) {
			grow((long) this.size + more + Long.BYTES);
		}
	}

	private void grow(long needed) {
		if (needed > LIMIT) {
			throw new JsonRecordException(
					"The record and what the processors write for it exceed " + (LIMIT >> 20) + " MiB");
		}
		this.bytes = Arrays.copyOf(this.bytes, (int) Math.min(LIMIT, needed + needed / 2));
	}

}
