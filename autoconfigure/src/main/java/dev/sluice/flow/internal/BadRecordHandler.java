package dev.sluice.flow.internal;

import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Reader;
import dev.sluice.internal.Sentences;

/**
 * Applies the error policy to records that have been found bad.
 */
final class BadRecordHandler {

	private static final Logger logger = LoggerFactory.getLogger(BadRecordHandler.class);

	private static final int LOGGED_IN_FULL = 10;

	private static final String UNDER_FAIL_POLICY = "Repair it, or choose an error policy that skips it or writes a dead letter.";

	private final Plan plan;

	private final Reader<Object, Object> reader;

	private final StopSignal stop;

	private final @Nullable DeadLetterSender deadLetters;

	private final AtomicLong count;

	BadRecordHandler(Plan plan, Reader<Object, Object> reader, StopSignal stop, @Nullable DeadLetterSender deadLetters,
			long earlierBadRecords) {
		this.plan = plan;
		this.reader = reader;
		this.stop = stop;
		this.deadLetters = deadLetters;
		this.count = new AtomicLong(earlierBadRecords);
	}

	static BadRecordException underFailPolicy(Origin origin, Throwable cause) {
		return exception(origin, origin.toString(), cause, UNDER_FAIL_POLICY);
	}

	private static BadRecordException exception(Origin origin, String place, Throwable cause, String advice) {
		return new BadRecordException("Bad record at " + place + ": "
				+ Sentences.withoutFullStop(Failures.describeWithFrame(cause)) + ". " + advice, origin, cause);
	}

	/** Says whether a record's message is still needed once its rows are encoded. */
	boolean needsRecords() {
		return this.deadLetters != null || this.plan.mode() == Plan.Mode.REPLAY;
	}

	/** Says where a record was read, and for a dead letter also where it came from. */
	private String placeOf(InFlightRecord record) {
		Origin first = (this.plan.mode() == Plan.Mode.REPLAY) ? this.reader.original(record.message()).origin()
				: record.origin;
		return first.equals(record.origin) ? first.toString() : record.origin + " (first read at " + first + ")";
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
			return fail(record, cause, UNDER_FAIL_POLICY);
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
			return fail(record, cause, "That is more than the " + most + " bad records that the run may have.");
		}
		log(record, cause, number);
		if (this.deadLetters != null) {
			this.deadLetters.send(record, cause, mayBlock);
		}
		return true;
	}

	private boolean fail(InFlightRecord record, Throwable cause, String advice) {
		record.markAbandoned();
		this.stop.fail(exception(record.origin, placeOf(record), cause, advice), record.sequence);
		return false;
	}

	// A run with many bad records must not flood the log.
	private void log(InFlightRecord record, Throwable cause, long number) {
		if (number <= LOGGED_IN_FULL || Long.bitCount(number) == 1) {
			logger.warn("{}: bad record {} {} {}, at {}: {}", this.plan.name(), number,
					this.plan.isDryRun() ? "would be" : "is", record.deadLettered ? "dead-lettered" : "skipped",
					placeOf(record), Failures.describeWithFrame(cause));
		}
		else if (logger.isDebugEnabled()) {
			logger.debug("{}: bad record at {}: {}", this.plan.name(), placeOf(record),
					Failures.describeWithFrame(cause));
		}
	}

}
