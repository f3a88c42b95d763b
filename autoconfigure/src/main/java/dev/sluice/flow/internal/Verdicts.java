package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

import dev.sluice.flow.Plan;

/**
 * Decides about the suspects that no later success has decided. The run's thread calls it
 * under the lock of the {@link Evidence}, while nothing is at work.
 */
final class Verdicts {

	/** How long a quiet stream waits for another record, for each failure in a row. */
	private static final Duration QUIET_WAIT = Duration.ofSeconds(2);

	private final Plan plan;

	private final RunClock clock;

	private final Evidence evidence;

	Verdicts(Plan plan, RunClock clock, Evidence evidence) {
		this.plan = plan;
		this.clock = clock;
		this.evidence = evidence;
	}

	/**
	 * Calls the suspects bad that are few among successes, and says whether there were
	 * any.
	 */
	boolean convictOutnumbered() {
		return convict(FailureStreak::isOutnumbered, false);
	}

	/**
	 * Looks for an outage.
	 * @param noMoreEvidence whether no other record can be tried
	 * @param mayGoOnFailing how many records may yet join the streak of a run in which
	 * nothing has passed
	 */
	Optional<FailureStreak> findOutage(boolean noMoreEvidence, long mayGoOnFailing) {
		int most = this.plan.policy().maxBadInARow();
		return this.evidence.sites.stream()
			.filter((site) -> !site.suspects.isEmpty())
			.filter((site) -> site.hasCertainOutage() || site.suspects.size() >= most
					|| (noMoreEvidence && (site.looksLikeAnOutage() || site.length() >= most
							|| (site.suspects.size() > 1 && mayGoOnFailing >= most))))
			.findFirst();
	}

	/**
	 * Calls the suspects bad that are too few for an outage, and says whether there were
	 * any.
	 * @param moreMayCome whether a stream should first wait for another record
	 */
	boolean convictUnproven(boolean moreMayCome) {
		return convict((site) -> !moreMayCome || hasWaited(site), true);
	}

	/** Says whether every suspect has waited long enough for another record. */
	boolean haveAllWaited() {
		return this.evidence.sites.stream().allMatch((site) -> site.suspects.isEmpty() || hasWaited(site));
	}

	private boolean hasWaited(FailureStreak site) {
		return this.clock.hasPassed(
				Collections.min(List.of(QUIET_WAIT.multipliedBy(site.length()), this.plan.outageTimeout())),
				site.lastSuspectTime);
	}

	private boolean convict(Predicate<FailureStreak> where, boolean unproven) {
		boolean any = false;
		for (FailureStreak site : this.evidence.sites) {
			if (!site.suspects.isEmpty() && where.test(site)) {
				site.unproven = unproven ? site.length() : 0;
				site.removeBefore(Long.MAX_VALUE).forEach(this.evidence::convict);
				site.ahead.clear();
				any = true;
			}
		}
		return any;
	}

}
