package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.spi.Failures;

/**
 * Decides whether and when a record is tried again after its decoding, a step or its
 * encoding has failed. After its last try, the failure goes to the {@link Evidence}.
 */
final class Retries {

	private final RunScope run;

	private final Evidence evidence;

	private final FailureClassifier classifier;

	private final StopSignal stop;

	Retries(RunScope run, Evidence evidence, StopSignal stop) {
		this.run = run;
		this.evidence = evidence;
		this.classifier = new FailureClassifier(run.plan);
		this.stop = stop;
	}

	/** Gives the wait before the record's next try, or reports its failure. */
	@Nullable Duration failed(Attempt attempt) {
		Throwable cause = causeOf(attempt);
		InFlightRecord record = attempt.record;
		record.attempt = null;
		Suspicion suspicion = classify(attempt.site, cause);
		if (suspicion == Suspicion.FATAL) {
			record.markAbandoned();
			this.stop.fail(FailureClassifier.fatal(record.origin, cause), record.sequence);
			record.release();
			return null;
		}
		RetryState retry = (record.retry != null) ? record.retry
				: new RetryState(this.run.clock.nanoTime(), attempt.number, false);
		FailureStreak streak = this.evidence.stepSite(attempt.site);
		Duration wait = nextWait(retry, attempt, cause, suspicion);
		if (wait != null && suspicion.isWaitedOut()) {
			this.run.outageWarning.retrying("the record at " + record.origin + " in " + streak.site, cause);
			if (record.retry != null && !retry.overtaken && streak.lastPassed.get() < retry.previousAttempt) {
				this.evidence.waitingOut(streak);
			}
		}
		if (wait == null && (suspicion.needsProof() || attempt.failedInOutage) && !retry.overtaken
				&& streak.lastPassed.get() > retry.previousAttempt) {
			// A later record has passed meanwhile, so the outage may have just ended.
			retry = new RetryState(this.run.clock.nanoTime(), retry.firstAttempt, true);
			wait = Duration.ZERO;
		}
		retry.previousAttempt = attempt.number;
		retry.waitsAt = (wait != null) ? streak : null;
		record.retry = (wait != null) ? retry : null;
		if (wait == null) {
			Suspicion remaining = (retry.overtaken && suspicion.needsProof()) ? Suspicion.UNKNOWN : suspicion;
			if (attempt.failureAhead != null && attempt.failureAhead.isBad()) {
				remaining = Suspicion.BAD_RECORD;
			}
			this.evidence.failed(attempt,
					new Suspect(record, null, cause, remaining, retry.since, retry.firstAttempt, attempt.number));
		}
		return wait;
	}

	/**
	 * Notes a failure ahead of a batch step, which is reported in its record's turn.
	 * @param overlapping whether the successes around it are reported at once
	 * @return whether that was the record's last try, and the run goes on without it
	 */
	boolean failedAhead(Attempt attempt, boolean overlapping) {
		if (attempt.failure instanceof Throttles.WaitEndedException || !this.run.plan.toleratesBadRecords()) {
			return false;
		}
		Throwable cause = causeOf(attempt);
		Suspicion suspicion = classify(attempt.site, cause);
		boolean needsEvidence = overlapping && suspicion == Suspicion.UNKNOWN;
		FailureStreak streak = this.evidence.stepSite(attempt.site);
		attempt.failedInOutage = needsEvidence && streak.inOutage;
		boolean last = (suspicion == Suspicion.BAD_RECORD || suspicion == Suspicion.UNKNOWN) && !attempt.failedInOutage
				&& (this.run.plan.policy().retries() == 0 || !isRetriable(attempt, cause, suspicion));
		if (last && needsEvidence) {
			attempt.failureAhead = streak.ahead.failed(attempt.number, streak.lastPassed.get() > attempt.number);
		}
		return last;
	}

	private static Throwable causeOf(Attempt attempt) {
		return Failures.unwrap(Objects.requireNonNull(attempt.failure));
	}

	Suspicion classify(int site, Throwable cause) {
		return switch (site) {
			case Evidence.DECODING -> this.classifier.ofDecoding(cause);
			case Evidence.TRANSACTION -> this.classifier.ofRejection(cause);
			default -> this.classifier.ofStep(cause);
		};
	}

	private @Nullable Duration nextWait(RetryState retry, Attempt attempt, Throwable cause, Suspicion suspicion) {
		if (suspicion.isWaitedOut()) {
			return (retry.overtaken || !this.evidence.isProbing(attempt.site))
					? retry.nextOutageWait(this.run.plan, this.run.clock) : null;
		}
		return isRetriable(attempt, cause, suspicion) ? retry.nextPolicyWait(this.run.plan.policy()) : null;
	}

	private boolean isRetriable(Attempt attempt, Throwable cause, Suspicion suspicion) {
		return attempt.site > Evidence.TRANSACTION && !(cause instanceof InvalidRowException)
				&& suspicion != Suspicion.LIKELY_SET_UP && !this.evidence.stepSite(attempt.site).inOutage;
	}

	/** Sets a record aside that has waited for a retry, if work has stopped meanwhile. */
	boolean stopsRetrying(InFlightRecord record, RetryState retry) {
		FailureStreak site = retry.waitsAt;
		retry.waitsAt = null;
		if (site == null || !(this.stop.isEnding() || this.evidence.isSuspended())) {
			return false;
		}
		site.hasUnfinishedRetries = true;
		this.evidence.postpone(record);
		return true;
	}

}
