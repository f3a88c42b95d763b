package dev.sluice.kafka.internal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Header;

/**
 * A record of a lookup table, packed into one array. Millions of them then take little
 * more heap than their bytes, and the garbage collector has one object to move for each.
 * The array holds the numbers below, the key, the value and the headers.
 */
final class TableRow {

	private static final int KEY_LENGTH = 0;

	/** It is -1 for a delete. */
	private static final int VALUE_LENGTH = 4;

	private static final int PARTITION = 8;

	private static final int OFFSET = 12;

	private static final int TIMESTAMP = 20;

	private static final int KEY = 28;

	private TableRow() {
	}

	/**
	 * Packs a record.
	 * @param partition the table's own number for its topic and partition
	 */
	static byte[] of(int partition, long offset, long timestamp, byte[] key, byte @Nullable [] value,
			List<Header> headers) {
		int size = KEY + key.length + lengthOf(value);
		for (Header header : headers) {
			size += 2 * Integer.BYTES + nameOf(header).length + lengthOf(header.value());
		}
		ByteBuffer row = ByteBuffer.allocate(size);
		row.putInt(key.length).putInt((value != null) ? value.length : -1);
		row.putInt(partition).putLong(offset).putLong(timestamp).put(key);
		if (value != null) {
			row.put(value);
		}
		for (Header header : headers) {
			put(row, nameOf(header));
			put(row, header.value());
		}
		return row.array();
	}

	private static int lengthOf(byte @Nullable [] bytes) {
		return (bytes != null) ? bytes.length : 0;
	}

	private static byte[] nameOf(Header header) {
		return header.name().getBytes(StandardCharsets.UTF_8);
	}

	private static void put(ByteBuffer row, byte @Nullable [] bytes) {
		row.putInt((bytes != null) ? bytes.length : -1);
		if (bytes != null) {
			row.put(bytes);
		}
	}

	static boolean hasKey(byte[] row, byte[] key) {
		return Arrays.equals(row, KEY, keyEnd(row), key, 0, key.length);
	}

	static byte[] key(byte[] row) {
		return Arrays.copyOfRange(row, KEY, keyEnd(row));
	}

	private static int keyEnd(byte[] row) {
		return KEY + ByteBuffer.wrap(row).getInt(KEY_LENGTH);
	}

	static boolean isDelete(byte[] row) {
		return ByteBuffer.wrap(row).getInt(VALUE_LENGTH) < 0;
	}

	static byte[] value(byte[] row) {
		return Arrays.copyOfRange(row, keyEnd(row), valueEnd(row));
	}

	private static int valueEnd(byte[] row) {
		return keyEnd(row) + ByteBuffer.wrap(row).getInt(VALUE_LENGTH);
	}

	static int partition(byte[] row) {
		return ByteBuffer.wrap(row).getInt(PARTITION);
	}

	static long offset(byte[] row) {
		return ByteBuffer.wrap(row).getLong(OFFSET);
	}

	static long timestamp(byte[] row) {
		return ByteBuffer.wrap(row).getLong(TIMESTAMP);
	}

	static List<Header> headers(byte[] row) {
		if (valueEnd(row) == row.length) {
			return List.of();
		}
		List<Header> headers = new ArrayList<>();
		for (ByteBuffer rest = ByteBuffer.wrap(row).position(valueEnd(row)); rest.hasRemaining();) {
			String name = new String(take(rest, rest.getInt()), StandardCharsets.UTF_8);
			int length = rest.getInt();
			headers.add(new Header(name, (length >= 0) ? take(rest, length) : null));
		}
		return headers;
	}

	private static byte[] take(ByteBuffer from, int length) {
		byte[] bytes = new byte[length];
		from.get(bytes);
		return bytes;
	}

}
