package dev.sluice.flow.internal;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Partition;

/**
 * Consecutive records of one partition. They are handed to the lanes together, and come
 * back to the run's thread together.
 */
final class Slice implements OffsetTracker.Work {

	final InFlightRecord[] records;

	final long bytes;

	private final Partition partition;

	private final Consumer<Slice> onSettled;

	private final AtomicInteger unsettled;

	private volatile boolean complete = true;

	private int finishedPrefix;

	Slice(SourcePoller.Piece piece, long firstSequence, Consumer<Slice> onSettled) {
		List<Message<Object>> messages = piece.records();
		this.partition = piece.partition();
		this.bytes = piece.bytes();
		this.onSettled = onSettled;
		this.unsettled = new AtomicInteger(messages.size());
		this.records = new InFlightRecord[messages.size()];
		for (int i = 0; i < this.records.length; i++) {
			this.records[i] = new InFlightRecord(this, messages.get(i), piece.sizes()[i], firstSequence + i);
		}
	}

	/** Notes that nothing more will happen to one of the records. */
	void settle(boolean finished) {
		if (!finished) {
			this.complete = false;
		}
		if (this.unsettled.decrementAndGet() == 0) {
			this.onSettled.accept(this);
		}
	}

	/** Says whether every record is finished, once all are settled. */
	boolean isComplete() {
		return this.complete;
	}

	@Override
	public Partition partition() {
		return this.partition;
	}

	@Nullable InFlightRecord firstUnfinishedRecord() {
		while (this.finishedPrefix < this.records.length && this.records[this.finishedPrefix].isFinished()) {
			this.finishedPrefix++;
		}
		return (this.finishedPrefix < this.records.length) ? this.records[this.finishedPrefix] : null;
	}

	@Override
	public OptionalLong firstUnfinished() {
		InFlightRecord first = firstUnfinishedRecord();
		return (first != null) ? OptionalLong.of(first.origin.offset()) : OptionalLong.empty();
	}

	/** Gives the sequence of the last record that has writes, or -1. */
	long lastWithWrites() {
		for (int i = this.records.length - 1; i >= 0; i--) {
			if (this.records[i].hasWrites) {
				return this.records[i].sequence;
			}
		}
		return -1;
	}

	RecordCounts counts() {
		long read = 0;
		long written = 0;
		long skipped = 0;
		long filtered = 0;
		long deadLettered = 0;
		long bad = 0;
		for (InFlightRecord record : this.records) {
			if (record.isFinished()) {
				read++;
				written += record.written;
				skipped += record.skipped + ((record.bad && !record.deadLettered) ? 1 : 0);
				filtered += record.filtered;
				deadLettered += record.deadLettered ? 1 : 0;
				bad += record.bad ? 1 : 0;
			}
		}
		return new RecordCounts(read, written, skipped, filtered, deadLettered, 0, 0, bad);
	}

}
