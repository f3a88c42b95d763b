package dev.sluice.flow.internal;

import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Failures;

/**
 * Applies the error policy to records that have been found bad.
 */
final class BadRecordHandler {

	private static final Logger logger = LoggerFactory.getLogger(BadRecordHandler.class);

	private static final int LOGGED_IN_FULL = 10;

	private final Plan plan;

	private final StopSignal stop;

	private final @Nullable DeadLetterSender deadLetters;

	private final AtomicLong count;

	BadRecordHandler(Plan plan, StopSignal stop, @Nullable DeadLetterSender deadLetters, long earlierBadRecords) {
		this.plan = plan;
		this.stop = stop;
		this.deadLetters = deadLetters;
		this.count = new AtomicLong(earlierBadRecords);
	}

	static BadRecordException underFailPolicy(Origin origin, Throwable cause) {
		return exception(origin, cause, "Repair it, or choose an error policy that skips it or writes a dead letter.");
	}

	private static BadRecordException exception(Origin origin, Throwable cause, String advice) {
		return new BadRecordException("Bad record at " + origin + ": "
				+ Failures.describeWithFrame(cause).replaceFirst("\\.$", "") + ". " + advice, origin, cause);
	}

	/** Says whether a record's bytes are still needed once its rows are encoded. */
	boolean needsRecords() {
		return this.deadLetters != null;
	}

	/** Deals with a record whose steps failed, and gives up the caller's hold. */
	void recordFailed(InFlightRecord record, Throwable cause) {
		record.attempt = null;
		handle(record, cause, true);
		record.release();
	}

	/**
	 * Deals with a refused row, and gives up its hold. This never blocks.
	 * @return whether the run goes on
	 */
	boolean rowRefused(RowWrite write, Throwable cause) {
		synchronized (write.record) {
			write.record.written -= write.rows;
		}
		boolean goesOn = handle(write.record, cause, false);
		write.record.release();
		return goesOn;
	}

	private boolean handle(InFlightRecord record, Throwable cause, boolean mayBlock) {
		if (!this.plan.toleratesBadRecords()) {
			return fail(record, underFailPolicy(record.origin, cause));
		}
		// A record is bad once, however many of its rows are refused.
		synchronized (record) {
			if (record.bad) {
				return true;
			}
			record.bad = true;
			record.deadLettered = this.deadLetters != null;
		}
		long number = this.count.incrementAndGet();
		long most = this.plan.policy().maxBadRecords();
		if (number > most) {
			return fail(record, exception(record.origin, cause,
					"That is more than the " + most + " bad records that the run may have."));
		}
		log(record, cause, number);
		if (this.deadLetters != null) {
			this.deadLetters.send(record, cause, mayBlock);
		}
		return true;
	}

	private boolean fail(InFlightRecord record, BadRecordException failure) {
		record.markAbandoned();
		this.stop.fail(failure, record.sequence);
		return false;
	}

	// A run with many bad records must not flood the log.
	private void log(InFlightRecord record, Throwable cause, long number) {
		if (number <= LOGGED_IN_FULL || Long.bitCount(number) == 1) {
			logger.warn("{}: bad record {} {} {}, at {}: {}", this.plan.name(), number,
					(this.plan.mode() == Plan.Mode.DRY_RUN) ? "would be" : "is",
					record.deadLettered ? "dead-lettered" : "skipped", record.origin,
					Failures.describeWithFrame(cause));
		}
		else if (logger.isDebugEnabled()) {
			logger.debug("{}: bad record at {}: {}", this.plan.name(), record.origin,
					Failures.describeWithFrame(cause));
		}
	}

}
