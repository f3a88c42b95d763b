package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Transaction;

/**
 * Decides when a checkpoint is due, and how many records a transaction may take.
 */
final class CheckpointSchedule {

	private static final long FIRST_STREAM_BATCH = 100;

	private static final Duration CAUGHT_UP_INTERVAL = Duration.ofMillis(100);

	private final RunScope run;

	private final InFlightRecords inFlight;

	private final boolean transactional;

	private final boolean stream;

	private final long largestBatch;

	private final List<Transaction> transactions;

	/** How long a stream's transaction stays open, if the destinations decide that. */
	private final @Nullable Duration maxAge;

	private long batch;

	private long firstRecord;

	private long begun;

	private boolean closing;

	CheckpointSchedule(RunScope run, InFlightRecords inFlight, List<Transaction> transactions) {
		this.run = run;
		this.inFlight = inFlight;
		this.transactional = !transactions.isEmpty();
		this.stream = !run.plan.bounded();
		this.largestBatch = transactions.stream().mapToLong(Transaction::batchSize).min().orElse(Long.MAX_VALUE);
		this.transactions = transactions;
		List<Duration> ages = transactions.stream().map(Transaction::maxAge).filter(Objects::nonNull).toList();
		this.maxAge = (this.transactional && ages.size() == transactions.size()) ? Collections.min(ages) : null;
		this.batch = (this.stream && this.transactional && this.maxAge == null)
				? Math.min(this.largestBatch, Math.max(FIRST_STREAM_BATCH, run.redo.size)) : this.largestBatch;
		this.begun = run.clock.nanoTime();
	}

	/** Gives how many more records may go to the lanes before the next commit. */
	long room() {
		return this.closing ? 0 : Math.max(0, this.batch - size());
	}

	/** Gives the number of records in the open transaction. */
	long size() {
		return this.inFlight.admitted() - this.firstRecord;
	}

	boolean isDue(boolean caughtUp) {
		boolean old = this.run.clock.hasPassed(this.run.plan.commitInterval(), this.begun);
		if (!this.transactional) {
			return old;
		}
		for (Transaction transaction : this.transactions) {
			this.closing |= transaction.isFull();
		}
		if (this.maxAge != null && size() > 0) {
			this.closing |= room() == 0 || isOld();
			return this.closing;
		}
		// A redone transaction gets all its records again, as rows may need each other.
		// They may be gone, though, and positions also move without records.
		boolean redone = size() >= this.run.redo.size || (caughtUp && this.inFlight.isSettled() && old);
		this.closing |= room() == 0 || (this.stream && redone && (old || (caughtUp && this.inFlight.isSettled()
				&& this.run.clock.hasPassed(CAUGHT_UP_INTERVAL, this.begun))));
		return this.closing;
	}

	/**
	 * Keeps slow steps from filling a stream's transaction with more than they can
	 * finish.
	 */
	void adaptSize() {
		long interval = this.run.plan.commitInterval().toNanos();
		long age = this.run.clock.since(this.begun).toNanos();
		if (this.stream && this.maxAge == null && (size() >= this.batch || age > interval)) {
			double factor = Math.min(8, (double) interval / Math.max(age, 1));
			this.batch = Math.min(this.largestBatch, Math.max(FIRST_STREAM_BATCH, (long) (size() * factor)));
		}
	}

	/** Says whether the transaction has been open for as long as it should be. */
	boolean isOld() {
		return (this.maxAge == null) ? this.run.clock.hasPassed(this.run.plan.commitInterval(), this.begun)
				: this.stream && this.run.clock.hasPassed(this.maxAge, this.begun);
	}

	/** Lets no more records into the transaction. */
	void close() {
		this.closing = true;
	}

	/** Counts records into the new transaction that were admitted before it began. */
	void carryOver(long records) {
		this.firstRecord -= records;
	}

	void restart() {
		this.firstRecord = this.inFlight.admitted();
		this.begun = this.run.clock.nanoTime();
		this.closing = false;
	}

}
