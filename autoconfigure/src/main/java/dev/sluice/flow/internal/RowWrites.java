package dev.sluice.flow.internal;

import java.util.Objects;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.SessionClosingException;

/**
 * Starts the writes to one destination, and deals with their outcomes.
 */
final class RowWrites {

	/**
	 * A row up to this much larger than its record is covered by the buffer's own bound.
	 */
	private static final int ALLOWANCE = 256;

	final FailureStreak streak;

	final boolean transactional;

	private final Evidence evidence;

	private final FailureClassifier classifier;

	private final BadRecordHandler badRecords;

	private final MemoryBudget memory;

	private final StopSignal stop;

	RowWrites(String site, boolean transactional, Evidence evidence, FailureClassifier classifier,
			BadRecordHandler badRecords, MemoryBudget memory, StopSignal stop) {
		this.streak = evidence.addWriteSite(site);
		this.transactional = transactional;
		this.evidence = evidence;
		this.classifier = classifier;
		this.badRecords = badRecords;
		this.memory = memory;
		this.stop = stop;
	}

	/** Starts the writes of a try that has succeeded, and gives up the lane's hold. */
	static void startAll(Attempt attempt, boolean keepMessage) {
		InFlightRecord record = attempt.record;
		record.attempt = null;
		record.skipped = attempt.skipped;
		record.filtered = attempt.filtered;
		if (!keepMessage) {
			record.dropMessage();
		}
		long covered = record.size + (long) ALLOWANCE;
		for (RowWrite write = attempt.firstWrite; write != null; write = write.next) {
			record.hasWrites = true;
			record.written += write.rows;
			write.size = Math.max(0, write.size - covered);
			// Each further row also takes a place in the engine and in the destination.
			covered = -ALLOWANCE;
		}
		if (attempt.firstWrite == null) {
			record.release();
		}
		for (RowWrite write = attempt.firstWrite; write != null;) {
			RowWrite next = write.next;
			write.next = null;
			// The last write takes over the lane's hold.
			if (next != null) {
				record.hold();
			}
			write.destination.start(write);
			write = next;
		}
	}

	/** Starts a write that holds its record already. */
	void start(RowWrite write) {
		this.memory.startWrite(write.size);
		try {
			Objects.requireNonNull(write.output).write(write);
		}
		catch (Throwable ex) {
			write.failed(Failures.wrap(ex));
		}
	}

	void answered(RowWrite write) {
		this.memory.endWrite(write.size);
	}

	void written(RowWrite write) {
		if (this.evidence.isWatching()) {
			this.evidence.written(write);
		}
		else {
			write.record.release();
		}
	}

	boolean rejected(RowWrite write, Throwable cause) {
		Suspicion suspicion = this.classifier.ofRejection(cause);
		if (suspicion == Suspicion.FATAL) {
			failed(write, FailureClassifier.fatal(write.record.origin, cause));
			return false;
		}
		if (suspicion == Suspicion.BAD_RECORD) {
			return this.badRecords.rowRefused(write, cause);
		}
		this.evidence.rejected(write, cause, suspicion);
		return true;
	}

	void failed(RowWrite write, SluiceException cause) {
		write.record.markAbandoned();
		this.stop.fail(cause, write.record.sequence);
		write.record.release();
	}

	void abandoned(RowWrite write) {
		if (this.streak.cancelsWrites && this.stop.allows(write.record.sequence)) {
			this.evidence.cancelled(write);
		}
		else {
			failed(write, new SessionClosingException());
		}
	}

	boolean isCancelled(RowWrite write) {
		return this.streak.cancelsWrites || !this.stop.allows(write.record.sequence);
	}

}
