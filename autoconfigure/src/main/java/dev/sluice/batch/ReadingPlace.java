package dev.sluice.batch;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import org.jspecify.annotations.Nullable;

/**
 * Where a step is in its source: the records that were polled and wait for it, and those
 * that it was given and whose chunk is still open.
 *
 * @param <R> the values as read
 */
final class ReadingPlace<R> {

	private final Queue<Entry<R>> waiting = new ArrayDeque<>();

	private final Queue<Entry<R>> given = new ArrayDeque<>();

	private final Map<Partition, Long> afterGiven = new HashMap<>();

	private final Map<Partition, Long> finished = new HashMap<>();

	/** The position at the last rebalance. */
	private long released;

	private long position;

	private long taken;

	void add(Batch<R> batch) {
		long unseen = this.afterGiven.getOrDefault(batch.partition(), 0L);
		for (Message<R> record : batch.records()) {
			// After a rebalance the reader repeats what the open chunk has had.
			if (record.origin().offset() >= unseen) {
				this.waiting.add(new Entry<>(batch.partition(), record, record.origin().offset() + 1));
				this.taken++;
			}
		}
		this.waiting.add(new Entry<>(batch.partition(), null, batch.nextOffset()));
	}

	/** Gives the next record without passing it, or null if none is waiting. */
	@Nullable Message<R> peek() {
		while (!this.waiting.isEmpty() && this.waiting.element().record() == null) {
			advance();
		}
		return this.waiting.isEmpty() ? null : this.waiting.element().record();
	}

	void advance() {
		Entry<R> entry = this.waiting.remove();
		this.given.add(entry);
		this.afterGiven.merge(entry.partition(), entry.nextOffset(), Math::max);
		this.position++;
	}

	/** A number that stands for all that the step was given so far. */
	long position() {
		return this.position;
	}

	long taken() {
		return this.taken;
	}

	boolean hasOpenRecords() {
		return this.given.stream().anyMatch((entry) -> entry.record() != null);
	}

	void finishUpTo(long position) {
		while (this.position - this.given.size() < position) {
			Entry<R> entry = this.given.remove();
			if (this.position - this.given.size() > this.released) {
				this.finished.put(entry.partition(), entry.nextOffset());
			}
		}
	}

	Map<Partition, Long> committable() {
		return Map.copyOf(this.finished);
	}

	/**
	 * Forgets every offset in a rebalance: another member may move a partition on before
	 * it comes back, and an old offset would then rewind the group. The reader starts
	 * again from the group's offsets.
	 */
	void release() {
		this.taken -= this.waiting.stream().filter((entry) -> entry.record() != null).count();
		this.waiting.clear();
		this.finished.clear();
		this.released = this.position;
	}

	/** A record, or the end of a batch, which may lie beyond transaction markers. */
	private record Entry<R>(Partition partition, @Nullable Message<R> record, long nextOffset) {

	}

}
