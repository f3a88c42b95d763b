package dev.sluice.flow.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;

/**
 * One record on its way through the engine. One lane at a time owns the plain fields, and
 * the run's thread reads the counts once the record is finished.
 */
final class InFlightRecord {

	private static final AtomicIntegerFieldUpdater<InFlightRecord> HOLDS = AtomicIntegerFieldUpdater
		.newUpdater(InFlightRecord.class, "holds");

	private static final int WAITING = -1;

	private static final int GIVEN_BACK = -2;

	final Slice slice;

	final Origin origin;

	/** The record's place among all that the session has read. */
	final long sequence;

	/** Its size as read, which the buffer has counted. */
	final int size;

	private @Nullable Message<Object> message;

	/** WAITING, GIVEN_BACK, or how many lanes and writes still work on it. */
	private volatile int holds = WAITING;

	/** How many of the holds only wait for a verdict. {@link Evidence} guards it. */
	int parkedHolds;

	private volatile boolean abandoned;

	/** The current try of its steps, until its rows are written. */
	@Nullable Attempt attempt;

	@Nullable RetryState retry;

	/** What it holds of the {@link MemoryBudget} while it is in the lanes. */
	long charged;

	@Nullable Object orderKey;

	/** The next record of its key, which waits for this one. */
	@Nullable InFlightRecord successor;

	/** Whether it comes back to a lane from a call or a wait. */
	boolean resumed;

	/** Whether it no longer counts as waiting for a throttle. */
	boolean clearedThrottle;

	int written;

	int skipped;

	int filtered;

	/** Whether a destination has been given one of its rows or its dead letter. */
	boolean hasWrites;

	boolean bad;

	boolean deadLettered;

	InFlightRecord(Slice slice, Message<Object> message, int size, long sequence) {
		this.slice = slice;
		this.origin = message.origin();
		this.message = message;
		this.size = size;
		this.sequence = sequence;
	}

	Message<Object> message() {
		return Objects.requireNonNull(this.message);
	}

	/**
	 * Frees the bytes early, so that garbage collections need not copy them while the
	 * writes are open.
	 */
	void dropMessage() {
		this.message = null;
	}

	/** Claims the record for a lane, unless it was given back. */
	boolean begin() {
		return HOLDS.compareAndSet(this, WAITING, 1) || this.holds > 0;
	}

	boolean isBegun() {
		return this.holds >= 0;
	}

	/** Gives the record back to the source, unless a lane has begun it. */
	boolean giveBack() {
		if (HOLDS.compareAndSet(this, WAITING, GIVEN_BACK)) {
			this.slice.settle(false);
		}
		return this.holds == GIVEN_BACK;
	}

	void hold() {
		HOLDS.incrementAndGet(this);
	}

	void release() {
		if (HOLDS.decrementAndGet(this) == 0) {
			this.slice.settle(!this.abandoned);
		}
	}

	/** Keeps the record from ever being committed. */
	void markAbandoned() {
		this.abandoned = true;
	}

	/** Leaves the record unfinished, whether or not the caller has begun it. */
	void abandon() {
		if (!giveBack()) {
			markAbandoned();
			release();
		}
	}

	boolean isFinished() {
		return this.holds == 0 && !this.abandoned;
	}

	/** Says whether a lane or a destination is at work on the record. */
	boolean isBusy() {
		return this.holds > this.parkedHolds;
	}

}
