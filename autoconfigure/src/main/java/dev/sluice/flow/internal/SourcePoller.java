package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Reader;

/**
 * Polls a reader, keeps it alive in between, and holds the records until there is room
 * for them.
 */
final class SourcePoller {

	/**
	 * The longest that the reader goes without a call, and that the run's thread sleeps.
	 */
	static final Duration TICK = Duration.ofMillis(100);

	private final Reader<Object, Object> reader;

	private final LongSupplier left;

	private final Deque<Batch<Object>> polled = new ArrayDeque<>();

	/** How many records of the first batch have been taken. */
	private int cursor;

	private long waiting;

	private long lastCall = System.nanoTime();

	private long lastPollSize = Long.MAX_VALUE;

	private volatile long lastRead = System.nanoTime();

	/**
	 * Starts with nothing polled.
	 * @param left gives what is left of the network's limit
	 */
	SourcePoller(Reader<Object, Object> reader, LongSupplier left) {
		this.reader = reader;
		this.left = left;
	}

	void poll() {
		List<Batch<Object>> batches = this.reader.poll();
		long room = this.left.getAsLong();
		long size = 0;
		for (Batch<Object> batch : batches) {
			List<Message<Object>> records = batch.records();
			if (size + records.size() > room) {
				int fitting = (int) (room - size);
				this.polled.add(new Batch<>(batch.partition(), records.subList(0, fitting),
						records.get(fitting).origin().offset()));
				size = room;
				break;
			}
			this.polled.add(batch);
			size += records.size();
		}
		this.waiting += size;
		this.lastPollSize = size;
		this.lastCall = System.nanoTime();
		if (size > 0) {
			this.lastRead = this.lastCall;
		}
	}

	/** Gives the {@link System#nanoTime()} by which all records so far were read. */
	long lastRead() {
		return this.lastRead;
	}

	Reader.State state() {
		return (this.left.getAsLong() == 0) ? Reader.State.ENDED : this.reader.state();
	}

	void keepAliveIfDue() {
		if (System.nanoTime() - this.lastCall >= TICK.toNanos()) {
			this.lastCall = System.nanoTime();
			this.reader.keepAlive();
		}
	}

	/** Gives the number of records that the last poll brought. */
	long lastPollSize() {
		return this.lastPollSize;
	}

	/** Keeps the source from counting as caught up until it has been polled again. */
	void forgetLastPoll() {
		this.lastPollSize = Long.MAX_VALUE;
	}

	boolean hasBatches() {
		return !this.polled.isEmpty();
	}

	long waiting() {
		return this.waiting;
	}

	/**
	 * Takes the next records of one partition.
	 * @return a piece without records if only an offset has moved, or {@code null} if
	 * nothing is waiting or fits
	 */
	@Nullable Piece take(long mostRecords, long mostBytes) {
		Batch<Object> batch = this.polled.peek();
		if (batch == null) {
			return null;
		}
		List<Message<Object>> all = batch.records();
		int from = this.cursor;
		int[] sizes = new int[(int) Math.max(0, Math.min(all.size() - from, mostRecords))];
		long bytes = 0;
		for (int i = 0; i < sizes.length && bytes < mostBytes; i++) {
			sizes[i] = (int) Math.min(this.reader.sizeOf(all.get(this.cursor++)), Integer.MAX_VALUE);
			bytes += sizes[i];
		}
		int to = this.cursor;
		this.waiting -= to - from;
		if (to < all.size()) {
			return (to > from)
					? new Piece(batch.partition(), all.subList(from, to), sizes, bytes, all.get(to).origin().offset())
					: null;
		}
		this.polled.remove();
		this.cursor = 0;
		return new Piece(batch.partition(), all.subList(from, to), sizes, bytes, batch.nextOffset());
	}

	void discard() {
		this.polled.clear();
		this.cursor = 0;
		this.waiting = 0;
	}

	/** Records with their sizes, and the offset to commit once they are finished. */
	record Piece(Partition partition, List<Message<Object>> records, int[] sizes, long bytes, long nextOffset) {
	}

}
