package dev.sluice.jdbc;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * A row's values as the texts that PostgreSQL reads, all in one array. Many rows wait for
 * their batch or their commit, and with an object for each value, garbage collection took
 * longer than all the other work.
 */
final class PostgresTexts implements ChangeValues {

	/**
	 * Starts with an int for each column, which is where its text ends. The int's bits
	 * are inverted for a null. The texts follow in UTF-8.
	 */
	private byte[] bytes;

	private final int columns;

	/** Takes a value for each column. One that is absent becomes null. */
	PostgresTexts(@Nullable Object[] values) {
		this.columns = values.length;
		byte[][] texts = new byte[values.length][];
		int size = Integer.BYTES * values.length;
		for (int i = 0; i < values.length; i++) {
			String text = (values[i] instanceof Absent) ? null : textOf(values[i]);
			if (text != null) {
				texts[i] = text.getBytes(StandardCharsets.UTF_8);
				size += texts[i].length;
			}
		}
		this.bytes = new byte[size];
		ByteBuffer ends = ByteBuffer.wrap(this.bytes);
		int end = Integer.BYTES * values.length;
		for (byte[] text : texts) {
			if (text != null) {
				System.arraycopy(text, 0, this.bytes, end, text.length);
				end += text.length;
			}
			ends.putInt((text != null) ? end : ~end);
		}
	}

	private PostgresTexts(byte[] bytes, int columns) {
		this.bytes = bytes;
		this.columns = columns;
	}

	private static @Nullable String textOf(@Nullable Object value) {
		if (value instanceof byte[] binary) {
			return "\\x" + HexFormat.of().formatHex(binary);
		}
		if (value instanceof Object[] elements) {
			return Stream.of(elements).map(PostgresTexts::elementOf).collect(Collectors.joining(",", "{", "}"));
		}
		return (value != null) ? value.toString() : null;
	}

	private static String elementOf(@Nullable Object element) {
		String text = textOf(element);
		if (text == null || element instanceof Object[]) {
			return Objects.requireNonNullElse(text, "NULL");
		}
		return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
	}

	@Override
	public @Nullable String get(int column) {
		ByteBuffer ends = ByteBuffer.wrap(this.bytes);
		int end = ends.getInt(Integer.BYTES * column);
		int before = (column > 0) ? ends.getInt(Integer.BYTES * (column - 1)) : Integer.BYTES * this.columns;
		int start = Math.max(before, ~before);
		return (end >= 0) ? new String(this.bytes, start, end - start, StandardCharsets.UTF_8) : null;
	}

	/** Returns how many bytes the array has. */
	int size() {
		return this.bytes.length;
	}

	/** Returns a copy that has room for slightly longer texts. */
	PostgresTexts copy() {
		return new PostgresTexts(withRoom(this.bytes), this.columns);
	}

	/** Takes another row's texts, in place if they fit. */
	void overwrite(PostgresTexts other) {
		if (other.bytes.length <= this.bytes.length) {
			System.arraycopy(other.bytes, 0, this.bytes, 0, other.bytes.length);
		}
		else {
			this.bytes = withRoom(other.bytes);
		}
	}

	private static byte[] withRoom(byte[] bytes) {
		return Arrays.copyOf(bytes, bytes.length + bytes.length / 8);
	}

}
