package dev.sluice.flow.internal;

import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.FatalException;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.StepTimeoutException;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.SessionClosingException;

/**
 * Turns an exception into a {@link Suspicion}, under one run's error policy.
 */
final class FailureClassifier {

	/**
	 * A registry answers from its cache for most records, so their success proves
	 * nothing.
	 */
	private static final String REGISTRY_DOWN = "dev.sluice.schema.RegistryUnavailableException";

	private final Plan plan;

	FailureClassifier(Plan plan) {
		this.plan = plan;
	}

	static SluiceException fatal(Origin where, Throwable cause) {
		return (cause instanceof SessionClosingException closing) ? closing : new SluiceException(
				"The run cannot go on at " + where + ", and no record is at fault: " + Failures.describe(cause), cause);
	}

	/**
	 * Asks the user's function about the exception, and then about each of its causes.
	 */
	@Nullable Blame declared(Throwable thrown) {
		return Failures.causes(Failures.unwrap(thrown))
			.stream()
			.map(this.plan.policy().blame())
			.filter(Objects::nonNull)
			.findFirst()
			.orElse(null);
	}

	Suspicion ofDecoding(Throwable thrown) {
		return classify(thrown, BlameHints.of(thrown), true);
	}

	Suspicion ofStep(Throwable thrown) {
		return classify(thrown, BlameHints.of(thrown), isVerdict(thrown));
	}

	/**
	 * Classifies a row's failure. A destination that names the row has looked at the
	 * cause.
	 */
	Suspicion ofRejection(Throwable thrown) {
		return classify(thrown, (thrown instanceof RowRefusedException) ? Blame.RECORD : BlameHints.of(thrown),
				isVerdict(thrown));
	}

	private static boolean isVerdict(Throwable thrown) {
		return Failures.causes(thrown)
			.stream()
			.filter(InvalidRowException.class::isInstance)
			.findFirst()
			.filter((refusal) -> !(refusal instanceof RowRefusedException))
			.isPresent();
	}

	private Suspicion classify(Throwable thrown, Blame hint, boolean certain) {
		Blame declared;
		try {
			declared = (thrown instanceof SessionClosingException) ? Blame.RUN : declared(thrown);
		}
		catch (RuntimeException | Error ex) {
			thrown.addSuppressed(
					new SluiceException("The error policy's blame function threw " + ex.getClass().getName()));
			return Suspicion.FATAL;
		}
		if (declared != null) {
			return switch (declared) {
				case RECORD -> Suspicion.BAD_RECORD;
				case OUTAGE -> Suspicion.OUTAGE;
				case RUN -> Suspicion.FATAL;
			};
		}
		// Under the policy that fails, no later record may be tried to gather evidence.
		boolean triesOthers = this.plan.toleratesBadRecords();
		return switch (Failures.isCausedBy(thrown, FatalException.class) ? Blame.RUN : hint) {
			case OUTAGE -> (triesOthers && !isDeclaredOutage(thrown)) ? Suspicion.LIKELY_OUTAGE : Suspicion.OUTAGE;
			case RUN -> (triesOthers && !endsTheRun(thrown)) ? Suspicion.LIKELY_SET_UP : Suspicion.FATAL;
			case RECORD -> ofUnknown(thrown, certain);
		};
	}

	private Suspicion ofUnknown(Throwable thrown, boolean certain) {
		if (thrown instanceof StepTimeoutException && this.plan.toleratesBadRecords()) {
			return Suspicion.UNANSWERED;
		}
		if (thrown instanceof StepTimeoutException && !this.plan.bounded()) {
			return Suspicion.OUTAGE;
		}
		boolean counts = !certain && this.plan.toleratesBadRecords() && this.plan.mode() != Plan.Mode.REPLAY;
		return counts ? Suspicion.UNKNOWN : Suspicion.BAD_RECORD;
	}

	private static boolean isDeclaredOutage(Throwable thrown) {
		return Failures.causes(thrown)
			.stream()
			.anyMatch((cause) -> cause instanceof OutageException || cause.getClass().getName().equals(REGISTRY_DOWN));
	}

	private static boolean endsTheRun(Throwable thrown) {
		return Stream
			.of(OutOfMemoryError.class, InternalError.class, InterruptedException.class, SessionClosingException.class,
					FatalException.class)
			.anyMatch((type) -> Failures.isCausedBy(thrown, type));
	}

}
