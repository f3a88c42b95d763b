package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * The failures at one <em>site</em> since the last success there. A site is the decoder,
 * a step, or a destination's encoding or writing. Each has its own streak, because a
 * record that never reaches a step says nothing about it. {@link Evidence} guards the
 * fields that are not volatile.
 */
final class FailureStreak {

	final String site;

	final List<Suspect> suspects = new ArrayList<>();

	/** The records that were called bad, since the last success, for lack of evidence. */
	int unproven;

	long firstSuspectTime;

	long lastSuspectTime;

	/** Whether an outage was declared here, and nothing has passed since. */
	volatile boolean inOutage;

	/** Whether the destination must hand back the rows that it has not yet written. */
	volatile boolean cancelsWrites;

	/** Whether records that have failed here were set aside before their last try. */
	volatile boolean hasUnfinishedRetries;

	/** The number of the latest try that has passed here. */
	final AtomicLong lastPassed = new AtomicLong(-1);

	FailureStreak(String site, int unproven) {
		this.site = site;
		this.unproven = unproven;
	}

	void add(Suspect suspect, long now) {
		this.firstSuspectTime = this.suspects.isEmpty() ? now : this.firstSuspectTime;
		this.lastSuspectTime = now;
		this.suspects.add(suspect);
	}

	int length() {
		return this.unproven + this.suspects.size();
	}

	boolean isActive() {
		return this.inOutage || length() > 0;
	}

	long count(Predicate<Suspicion> kind) {
		return this.suspects.stream().map(Suspect::suspicion).filter(kind).count();
	}

	boolean hasCertainOutage() {
		return count(Suspicion.OUTAGE::equals) > 0;
	}

	/**
	 * Says whether a success here would show that an outage has ended, or never was one.
	 */
	boolean looksLikeAnOutage() {
		return this.inOutage || count(Suspicion::needsProof) > 0;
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
		this.suspects.removeIf((suspect) -> suspect.lastAttempt() < attempt);
		return removed;
	}

}
