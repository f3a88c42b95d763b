package dev.sluice.flow.internal;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Partition;

/**
 * The unit in which records cross threads and are tracked: a hundred or so of one
 * partition.
 */
final class Slice implements OffsetTracker.Work {

	final Item[] items;

	final long bytes;

	final Halt halt;

	final BadRecords badRecords;

	private final Partition partition;

	private final Consumer<Slice> onSettled;

	private final AtomicInteger unsettled;

	private volatile boolean complete = true;

	private int finishedPrefix;

	Slice(Partition partition, List<Message<Object>> records, long bytes, long firstSequence, Halt halt,
			BadRecords badRecords, Consumer<Slice> onSettled) {
		this.partition = partition;
		this.bytes = bytes;
		this.halt = halt;
		this.badRecords = badRecords;
		this.onSettled = onSettled;
		this.unsettled = new AtomicInteger(records.size());
		this.items = new Item[records.size()];
		for (int i = 0; i < this.items.length; i++) {
			this.items[i] = new Item(this, records.get(i), firstSequence + i);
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

	/** Whether, once settled, every record is finished. */
	boolean isComplete() {
		return this.complete;
	}

	@Override
	public Partition partition() {
		return this.partition;
	}

	@Override
	public OptionalLong firstUnfinished() {
		while (this.finishedPrefix < this.items.length && this.items[this.finishedPrefix].isFinished()) {
			this.finishedPrefix++;
		}
		return (this.finishedPrefix < this.items.length)
				? OptionalLong.of(this.items[this.finishedPrefix].origin.offset()) : OptionalLong.empty();
	}

	Tally tally() {
		long read = 0;
		long written = 0;
		long skipped = 0;
		long filtered = 0;
		long deadLettered = 0;
		for (Item item : this.items) {
			if (item.isFinished()) {
				read++;
				written += item.written;
				skipped += item.skipped + ((item.bad && !item.deadLettered) ? 1 : 0);
				filtered += item.filtered;
				deadLettered += item.deadLettered ? 1 : 0;
			}
		}
		return new Tally(read, written, skipped, filtered, deadLettered, 0);
	}

}
