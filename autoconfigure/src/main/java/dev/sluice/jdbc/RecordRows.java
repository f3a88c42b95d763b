package dev.sluice.jdbc;

import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.JoinedOutput;
import dev.sluice.flow.spi.Output;

/**
 * The encoded rows of one source record, as a linked list. They are written or refused
 * together, even if they go to different destinations of one database.
 */
final class RecordRows implements JoinedOutput {

	private final RecordBatcher batcher;

	final Origin origin;

	final RowWriter<?, ?> writer;

	final Object row;

	@Nullable RecordRows next;

	private RecordRows last = this;

	private int count = 1;

	private long size;

	/** Creates a list of one row, which the given writer has encoded. */
	RecordRows(RecordBatcher batcher, Origin origin, RowWriter<?, ?> writer, Object row, long size) {
		this.batcher = batcher;
		this.origin = origin;
		this.writer = writer;
		this.row = row;
		this.size = size;
	}

	boolean hasRowFor(RowWriter<?, ?> wanted) {
		return find(wanted) != null;
	}

	/** Returns a list that holds only the record's first row for a writer. */
	RecordRows firstRowFor(RowWriter<?, ?> wanted) {
		return new RecordRows(this.batcher, this.origin, wanted, Objects.requireNonNull(find(wanted)).row, 0);
	}

	private @Nullable RecordRows find(RowWriter<?, ?> wanted) {
		RecordRows found = this;
		while (found != null && !found.writer.equals(wanted)) {
			found = found.next;
		}
		return found;
	}

	@Override
	public boolean join(Output later) {
		if (!(later instanceof RecordRows rows) || !rows.batcher.equals(this.batcher)) {
			return false;
		}
		this.last.next = rows;
		this.last = rows;
		this.count++;
		this.size += rows.size;
		return true;
	}

	@Override
	public int rows() {
		return this.count;
	}

	@Override
	public long size() {
		return this.size;
	}

	@Override
	public void write(Ack ack) {
		this.batcher.queue(this, ack);
	}

}
