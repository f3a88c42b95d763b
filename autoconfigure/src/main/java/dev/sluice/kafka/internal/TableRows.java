package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Header;

/**
 * The latest record of each key of a lookup table. One thread writes, and any may read.
 * Values stay encoded: that takes the least memory, makes the bound exact, and gives each
 * caller a row of its own.
 * <p>
 * A key moves to another partition when the topic gains partitions, and partitions are
 * read in any order. So timestamps decide between partitions, and a delete is remembered
 * until all older records have been read.
 */
final class TableRows {

	/** What the map, the key's string, the row and two arrays take for each key. */
	private static final int OVERHEAD = 150;

	private final Map<String, Row> rows = new ConcurrentHashMap<>();

	private final long maxBytes;

	/** The deletes that are remembered, in the order of reading. */
	private final Deque<Delete> deletes = new ArrayDeque<>();

	private long deletesRead;

	private long count;

	private long bytes;

	private volatile Size size = new Size(0, 0);

	TableRows(long maxBytes) {
		this.maxBytes = maxBytes;
	}

	@Nullable Row find(byte[] key) {
		Row row = this.rows.get(asString(key));
		return (row != null && row.value() != null) ? row : null;
	}

	/**
	 * Applies a record.
	 * @return whether the rows still fit their bound
	 */
	boolean put(byte[] keyBytes, Row row) {
		String key = asString(keyBytes);
		Row known = this.rows.get(key);
		if (known != null && known.isNewerThan(row)) {
			return true;
		}
		this.rows.put(key, row);
		account(key, known, -1);
		account(key, row, 1);
		if (row.value() == null) {
			this.deletes.add(new Delete(key, row, this.deletesRead++));
			this.bytes += OVERHEAD + key.length();
		}
		if (this.bytes > this.maxBytes) {
			forgetDeletes(this.deletesRead);
		}
		return this.bytes <= this.maxBytes;
	}

	private void account(String key, @Nullable Row row, int sign) {
		if (row != null && row.value() != null) {
			this.count += sign;
			this.bytes += sign * (OVERHEAD + key.length() + row.size());
		}
	}

	long deletesRead() {
		return this.deletesRead;
	}

	/** Frees the deletes among the first so many that were read. */
	void forgetDeletes(long first) {
		while (!this.deletes.isEmpty() && this.deletes.element().number() < first) {
			Delete delete = this.deletes.remove();
			this.rows.remove(delete.key(), delete.row());
			this.bytes -= OVERHEAD + delete.key().length();
		}
		publishSize();
	}

	void publishSize() {
		this.size = new Size(this.count, this.bytes);
	}

	/** Gives the size that was last published. */
	Size size() {
		return this.size;
	}

	// Latin-1 maps bytes to characters one to one.
	private static String asString(byte[] key) {
		return new String(key, StandardCharsets.ISO_8859_1);
	}

	private record Delete(String key, Row row, long number) {
	}

	record Size(long rows, long bytes) {
	}

	/** A record without its key. A delete has no value. */
	@SuppressWarnings("ArrayRecordComponent") // A row equals only one with the same
												// offset.
	record Row(TopicPartition partition, long offset, long timestamp, byte @Nullable [] value, List<Header> headers) {

		/** Compares this row with one that was read later. */
		boolean isNewerThan(Row next) {
			return !this.partition.equals(next.partition) && this.timestamp > next.timestamp;
		}

		long size() {
			long size = (this.value != null) ? this.value.length : 0;
			for (int i = 0; i < this.headers.size(); i++) {
				size += HeaderLists.sizeOf(this.headers.get(i).name(), this.headers.get(i).value());
			}
			return size;
		}

	}

}
