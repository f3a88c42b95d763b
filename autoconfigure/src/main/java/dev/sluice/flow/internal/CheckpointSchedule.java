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

	private static final Duration CAUGHT_UP_INTERVAL = Duration.ofMillis(100);

	private final RunScope run;

	private final InFlightRecords inFlight;

	private final boolean transactional;

	private final boolean stream;

	private final long largestBatch;

	private final List<Transaction> transactions;

	/** How long a stream's transaction stays open, if the destinations decide that. */
	private final @Nullable Duration maxAge;

	/**
	 * Is {@code null} unless the interval decides the size of a stream's transactions.
	 */
	private final @Nullable TransactionSize adaptive;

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
		this.adaptive = (this.stream && this.transactional && this.maxAge == null)
				? new TransactionSize(run.plan.commitInterval(), run.redo.size) : null;
		this.begun = run.clock.nanoTime();
	}

	/** Gives how many more records may go to the lanes before the next commit. */
	long room() {
		return this.closing ? 0 : Math.max(0, batch() - size());
	}

	private long batch() {
		return (this.adaptive != null) ? Math.min(this.largestBatch, this.adaptive.limit()) : this.largestBatch;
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

	/** Sizes the next transaction by this one, whose records are all finished. */
	void adaptSize() {
		if (this.adaptive != null) {
			this.adaptive.adapt(size(), this.run.clock.since(this.begun), size() >= batch());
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
