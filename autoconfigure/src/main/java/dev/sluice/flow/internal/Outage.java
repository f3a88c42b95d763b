package dev.sluice.flow.internal;

import java.util.Comparator;
import java.util.List;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.internal.Sentences;

/**
 * An outage that the evidence shows, and its wording.
 *
 * @param site where everything fails
 * @param suspects the failures, the earliest first
 * @param length how many records have failed there in a row
 * @param lacksRecords whether there was no other record to try
 */
record Outage(FailureStreak site, List<Suspect> suspects, int length, boolean lacksRecords) {

	/** So many records that look like a wrong set-up end a stream too. */
	private static final int SET_UP_FAILURES = 3;

	static Outage at(FailureStreak site, boolean lacksRecords) {
		return new Outage(site,
				site.suspects.stream()
					.sorted(Comparator.comparingLong((suspect) -> suspect.record().sequence))
					.toList(),
				Math.max(site.length(), site.ahead.longestRow()), lacksRecords);
	}

	private Suspect first() {
		return this.suspects.get(0);
	}

	long since() {
		return this.suspects.stream()
			.mapToLong(Suspect::since)
			.reduce((one, other) -> (one - other < 0) ? one : other)
			.orElseThrow();
	}

	/** Says whether waiting cannot help. */
	boolean isWrongSetUp(Plan plan) {
		return this.suspects.stream().allMatch((suspect) -> suspect.suspicion() == Suspicion.LIKELY_SET_UP)
				&& (plan.bounded() || this.suspects.size() >= Math.min(SET_UP_FAILURES, plan.policy().maxBadInARow()));
	}

	SluiceException asWrongSetUp() {
		return FailureClassifier.fatal(first().record().origin, first().cause());
	}

	OutageException asException(Plan plan) {
		String advice = plan.bounded() ? "Run again when it is over, or raise the outage timeout."
				: "The stream keeps trying.";
		String streak = "";
		if (first().suspicion() != Suspicion.OUTAGE) {
			streak = (this.length > 1)
					? " " + this.length + " records in a row have failed at " + this.site.site
							+ ", and none has passed there."
					: " No other record has shown whether this one is at fault.";
			advice += " If the records are bad, raise maxBadInARow (" + plan.policy().maxBadInARow()
					+ ") or say so with blame(..).";
		}
		return new OutageException("An outage " + (plan.bounded() ? "stopped the run" : "holds up the stream") + " at "
				+ first().record().origin + ": " + Sentences.withoutFullStop(Failures.describe(first().cause())) + "."
				+ streak + " Nothing was skipped for it. " + advice, first().cause());
	}

}
