package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Plan;

/**
 * The tries of one record that has failed at least once.
 */
final class RetryState {

	private static final Duration LONGEST_POLICY_WAIT = Duration.ofMinutes(1);

	/** How long a record must go on failing after another one has passed. */
	private static final Duration CONFIRMATION = Duration.ofSeconds(3);

	/** When it first failed. */
	final long since;

	/** The number of its first try. */
	final long firstAttempt;

	/** Whether another record has passed since this one began to fail. */
	final boolean overtaken;

	/** The number of its last failed try, before the one that is under way. */
	long previousAttempt;

	/** Where it has failed, while it waits for its next try. */
	@Nullable FailureStreak waitsAt;

	private int outageWaits;

	private int policyRetries;

	RetryState(long since, long firstAttempt, boolean overtaken) {
		this.since = since;
		this.firstAttempt = firstAttempt;
		this.previousAttempt = firstAttempt;
		this.overtaken = overtaken;
	}

	/** Gives the wait before the next try in an outage, or {@code null} if time is up. */
	@Nullable Duration nextOutageWait(Plan plan, RunClock clock) {
		Duration patience = this.overtaken ? Collections.min(List.of(plan.outageTimeout(), CONFIRMATION))
				: plan.outageTimeout();
		return clock.hasPassed(patience, this.since) ? null : BackOff.OUTAGE.after(this.outageWaits++);
	}

	/**
	 * Gives the wait before the policy's next retry, or {@code null} if there is none.
	 */
	@Nullable Duration nextPolicyWait(ErrorPolicy policy) {
		return (this.policyRetries >= policy.retries()) ? null
				: new BackOff(policy.backOff(), LONGEST_POLICY_WAIT).after(this.policyRetries++);
	}

}
