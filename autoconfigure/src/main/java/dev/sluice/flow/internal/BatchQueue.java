package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

import org.jspecify.annotations.Nullable;

/**
 * The records that one batch step can be called for. A key's records are queued in order
 * behind the first of them, and none is while an earlier one is in a call. So the step
 * sees each key's rows in order, and never in two calls at once. The lanes' lock guards
 * it.
 * <p>
 * Calls take the oldest records, and the search for a bad record makes one call at a
 * time. Otherwise the good keys would run ahead of a bad one, whose records would then
 * fail in a row and pass for an outage.
 */
final class BatchQueue {

	/** How long a batch waits at least while more rows are known to be coming. */
	private static final long FILLING_WAIT = Duration.ofSeconds(1).toNanos();

	private static final long PAUSE = Duration.ofMillis(100).toNanos();

	private static final Comparator<BatchedRecord> OLDEST_FIRST = Comparator
		.comparingLong((batched) -> batched.record.sequence);

	final BatchNode node;

	final int phase;

	/** The first queued record of each key. */
	private final Queue<BatchedRecord> firsts = new PriorityQueue<>(OLDEST_FIRST);

	private long rows;

	/** The queued records that were in a failed call. */
	private int suspects;

	/** The call that is at work on such records. */
	private @Nullable List<BatchedRecord> search;

	private long waitingSince;

	private long pausedUntil = System.nanoTime();

	BatchQueue(BatchNode node, int phase) {
		this.node = node;
		this.phase = phase;
	}

	void add(BatchedRecord record, boolean firstOfKey) {
		if (isEmpty()) {
			this.waitingSince = System.nanoTime();
		}
		setQueued(record, true);
		if (firstOfKey) {
			this.firsts.add(record);
		}
	}

	private void setQueued(BatchedRecord record, boolean queued) {
		int sign = queued ? 1 : -1;
		record.queued = queued;
		this.rows += (long) sign * record.rows;
		this.suspects += (record.callLimit < Integer.MAX_VALUE) ? sign : 0;
	}

	boolean isEmpty() {
		return this.firsts.isEmpty();
	}

	/**
	 * Gives the nanoseconds until the next call is due.
	 * @param supply whether more rows may come
	 */
	long delay(Supply supply) {
		if (this.search != null) {
			return Long.MAX_VALUE;
		}
		long now = System.nanoTime();
		long wait = 0;
		if (this.rows < this.node.step.size() && this.suspects == 0) {
			long maxWait = this.node.step.maxWait().toNanos();
			wait = switch (supply) {
				case HELD_BACK -> Long.MAX_VALUE;
				case COMING -> this.waitingSince + Math.max(maxWait, FILLING_WAIT) - now;
				case POSSIBLE -> this.waitingSince + maxWait - now;
				case NONE -> 0;
			};
		}
		return Math.max(0, Math.max(wait, this.pausedUntil - now));
	}

	/** Takes the records of one call. Those without rows only keep their place. */
	List<BatchedRecord> take() {
		List<BatchedRecord> taken = new ArrayList<>();
		Queue<BatchedRecord> followers = new PriorityQueue<>(OLDEST_FIRST);
		int room = this.node.step.size();
		int records = 0;
		int limit = Integer.MAX_VALUE;
		while (room > 0 && !(this.firsts.isEmpty() && followers.isEmpty())) {
			Queue<BatchedRecord> from = olderOf(this.firsts, followers);
			if (records >= Math.min(limit, from.element().callLimit)) {
				break;
			}
			BatchedRecord record = from.remove();
			setQueued(record, false);
			record.busy = true;
			record.rowsInCall = Math.min(record.rows, room);
			room -= record.rowsInCall;
			records += Integer.signum(record.rows);
			limit = Math.min(limit, record.callLimit);
			taken.add(record);
			if (record.next != null && holds(record.next)) {
				followers.add(record.next);
			}
		}
		for (BatchedRecord follower : followers) {
			for (BatchedRecord record = follower; record != null && holds(record); record = record.next) {
				setQueued(record, false);
			}
		}
		this.search = (limit < Integer.MAX_VALUE) ? taken : null;
		return taken;
	}

	private static Queue<BatchedRecord> olderOf(Queue<BatchedRecord> one, Queue<BatchedRecord> other) {
		return (other.isEmpty() || (!one.isEmpty() && OLDEST_FIRST.compare(one.element(), other.element()) < 0)) ? one
				: other;
	}

	private boolean holds(BatchedRecord record) {
		return record.queued && record.phase == this.phase;
	}

	/** Notes the end of a call, during which the lanes may not have gathered rows. */
	@SuppressWarnings("ReferenceEquality") // The list stands for its call.
	void called(List<BatchedRecord> records) {
		this.waitingSince = System.nanoTime();
		if (records == this.search) {
			this.search = null;
		}
	}

	/** Starts no call for a moment, or until {@link #resume()}. */
	void pause() {
		this.pausedUntil = System.nanoTime() + PAUSE;
	}

	void resume() {
		this.pausedUntil = System.nanoTime();
	}

	/** Whether more rows may come. */
	enum Supply {

		/** They are there, and wait until earlier records have left the lanes. */
		HELD_BACK,

		COMING, POSSIBLE,

		/** None can come before this batch is done. */
		NONE

	}

}
