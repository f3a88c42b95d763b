package dev.sluice.kafka.internal;

import java.util.ArrayDeque;
import java.util.Deque;

import org.jspecify.annotations.Nullable;

/**
 * The latest {@link TableRow} of each key of a lookup table. One thread writes, and any
 * may read. Values stay encoded: that takes the least memory, makes it known, and gives
 * each caller a row of its own.
 * <p>
 * A key moves to another partition when the topic gains partitions, and partitions are
 * read in any order. So timestamps decide between partitions, and a delete is remembered
 * until all older records have been read.
 */
final class TableRows {

	/** What an array's header and padding, and the index, take for each row. */
	private static final int OVERHEAD = 20 + RowIndex.BYTES_PER_ROW;

	private final RowIndex index = new RowIndex();

	/** The deletes that are remembered, in the order of reading. */
	private final Deque<byte[]> deletes = new ArrayDeque<>();

	private final long maxBytes;

	private long deletesRead;

	private long count;

	private long bytes;

	private volatile Size size = new Size(0, 0);

	TableRows(long maxBytes) {
		this.maxBytes = maxBytes;
	}

	byte @Nullable [] find(byte[] key) {
		byte[] row = this.index.get(key);
		return (row != null && !TableRow.isDelete(row)) ? row : null;
	}

	/**
	 * Applies a record.
	 * @return whether the rows still fit their bound
	 */
	boolean put(byte[] key, byte[] row) {
		byte[] known = this.index.get(key);
		if (known != null && TableRow.partition(known) != TableRow.partition(row)
				&& TableRow.timestamp(known) > TableRow.timestamp(row)) {
			return true;
		}
		this.index.set(key, row);
		if (known != null && !TableRow.isDelete(known)) {
			this.count--;
			this.bytes -= OVERHEAD + known.length;
		}
		this.bytes += OVERHEAD + row.length;
		if (TableRow.isDelete(row)) {
			this.deletes.add(row);
			this.deletesRead++;
		}
		else {
			this.count++;
		}
		if (this.bytes > this.maxBytes) {
			forgetDeletes(this.deletesRead);
		}
		return this.bytes <= this.maxBytes;
	}

	long deletesRead() {
		return this.deletesRead;
	}

	/** Forgets the oldest deletes, up to a count that {@link #deletesRead()} gave. */
	void forgetDeletes(long upTo) {
		while (this.deletesRead - this.deletes.size() < upTo) {
			byte[] delete = this.deletes.remove();
			byte[] key = TableRow.key(delete);
			if (this.index.get(key) == delete) {
				this.index.set(key, null);
			}
			this.bytes -= OVERHEAD + delete.length;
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

	record Size(long rows, long bytes) {
	}

}
