package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

import dev.sluice.flow.Blame;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;

/**
 * The tries of one record or batch that has failed at least once.
 */
final class Retries {

	private static final Duration FIRST_OUTAGE_WAIT = Duration.ofMillis(100);

	private static final Duration LONGEST_OUTAGE_WAIT = Duration.ofSeconds(2);

	private static final Duration LONGEST_RETRY_WAIT = Duration.ofMinutes(1);

	private final RunSettings settings;

	private final Halt halt;

	private final long since = System.nanoTime();

	private int outages;

	private int retries;

	Retries(RunSettings settings, Halt halt) {
		this.settings = settings;
		this.halt = halt;
	}

	/**
	 * Waits before another try, if there is to be one.
	 * @param retriable whether the policy's retries apply
	 * @param where the place, for messages
	 * @return false if the record is a bad one
	 * @throws SluiceException if the run cannot go on
	 */
	boolean awaitNext(Throwable thrown, boolean retriable, Object where) {
		Blame blame = Faults.blame(thrown);
		if (blame == Blame.RUN) {
			throw new SluiceException(
					"The run cannot go on at " + where + ", and no record is at fault: " + Faults.describe(thrown),
					thrown);
		}
		if (blame == Blame.OUTAGE) {
			if (System.nanoTime() - this.since >= this.settings.outageTimeout.toNanos()) {
				throw new OutageException(
						"An outage stopped the run at " + where + " after " + this.settings.outageTimeout.toMillis()
								+ " ms of retries: " + Faults.describe(thrown)
								+ ". Nothing was skipped: run again when it is over, or raise the outage timeout.",
						thrown);
			}
			pause(backOff(FIRST_OUTAGE_WAIT, this.outages++, LONGEST_OUTAGE_WAIT));
			return true;
		}
		if (!retriable || thrown instanceof InvalidRowException || this.retries >= this.settings.policy.retries()) {
			return false;
		}
		pause(backOff(this.settings.policy.backOff(), this.retries++, LONGEST_RETRY_WAIT));
		return true;
	}

	static Duration backOff(Duration first, int done, Duration longest) {
		Duration wait = first.multipliedBy(1L << Math.min(done, 20));
		return (done == 0 || wait.compareTo(longest) < 0) ? wait : Collections.max(List.of(first, longest));
	}

	private void pause(Duration wait) {
		if (this.halt.awaitEnding(wait)) {
			throw new GivenUp();
		}
	}

}
