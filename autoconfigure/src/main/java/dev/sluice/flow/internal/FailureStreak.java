package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The failures at one <em>site</em> since the last success there. A site is the decoder,
 * a step, or a destination's encoding or writing. Each has its own streak, because a
 * record that never reaches a step says nothing about it. {@link Evidence} guards the
 * fields that are not volatile.
 */
final class FailureStreak {

	final String site;

	private final List<Suspect> held = new ArrayList<>();

	final List<Suspect> suspects = Collections.unmodifiableList(this.held);

	private int needingProof;

	private int certainOutages;

	/** The records that were called bad, since the last success, for lack of evidence. */
	int unproven;

	long firstSuspectTime;

	long lastSuspectTime;

	/** Whether an outage was declared here, and nothing has passed since. */
	volatile boolean inOutage;

	/** Whether a record is waiting out an outage here, and nothing has passed since. */
	boolean waitedOut;

	/** The number of the try whose success earns the suspects before it another try. */
	long recoveredAt;

	/** Whether the destination must hand back the rows that it has not yet written. */
	volatile boolean cancelsWrites;

	/** Whether records that have failed here were set aside before their last try. */
	volatile boolean hasUnfinishedRetries;

	/** The number of the latest try that has passed here. */
	final AtomicLong lastPassed = new AtomicLong(-1);

	final FailuresAhead ahead;

	FailureStreak(String site, int unproven, int maxBadInARow) {
		this.site = site;
		this.ahead = new FailuresAhead(maxBadInARow);
		this.unproven = unproven;
	}

	void add(Suspect suspect, long now) {
		this.firstSuspectTime = this.suspects.isEmpty() ? now : this.firstSuspectTime;
		this.lastSuspectTime = now;
		this.held.add(suspect);
		count(suspect, 1);
	}

	int length() {
		return this.unproven + this.suspects.size();
	}

	boolean isActive() {
		return this.inOutage || this.waitedOut || length() > 0;
	}

	private void count(Suspect suspect, int change) {
		this.needingProof += suspect.suspicion().needsProof() ? change : 0;
		this.certainOutages += (suspect.suspicion() == Suspicion.OUTAGE) ? change : 0;
	}

	int needingProof() {
		return this.needingProof;
	}

	boolean hasCertainOutage() {
		return this.certainOutages > 0 || this.ahead.showAnOutage();
	}

	/**
	 * Says whether a success here would show that an outage has ended, or never was one.
	 */
	boolean looksLikeAnOutage() {
		return this.inOutage || this.needingProof > 0;
	}

	/**
	 * Says whether the suspects are a minority among tries that ran side by side, and
	 * each began before one that passed. Slow failures arrive after all the successes
	 * around them, and then only look as if they came in a row.
	 */
	boolean isOutnumbered() {
		LongSummaryStatistics tries = this.suspects.stream().mapToLong(Suspect::firstAttempt).summaryStatistics();
		long passed = this.lastPassed.get();
		return tries.getCount() > 0 && !this.inOutage && !this.hasUnfinishedRetries && !hasCertainOutage()
				&& tries.getMax() < passed && 2 * tries.getCount() <= passed - tries.getMin() + 1;
	}

	/** Takes out the suspects whose last try began before the given one. */
	List<Suspect> removeBefore(long attempt) {
		List<Suspect> removed = this.suspects.stream().filter((suspect) -> suspect.lastAttempt() < attempt).toList();
		this.held.removeIf((suspect) -> suspect.lastAttempt() < attempt);
		removed.forEach((suspect) -> count(suspect, -1));
		return removed;
	}

}
