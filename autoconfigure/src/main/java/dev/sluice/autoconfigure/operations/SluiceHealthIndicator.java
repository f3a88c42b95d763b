package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.flow.Origin;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.RunStatus.State;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/**
 * DOWN while a stream has failed, has stalled or is waiting out an outage. It reads what
 * the streams last reported, and never asks a broker.
 */
final class SluiceHealthIndicator implements HealthIndicator {

	private final RunRegistry runs;

	private final ObjectProvider<Streams> declared;

	private final Duration stallTimeout;

	SluiceHealthIndicator(RunRegistry runs, ObjectProvider<Streams> declared, Duration stallTimeout) {
		this.declared = declared;
		this.runs = runs;
		this.stallTimeout = stallTimeout;
	}

	@Override
	public Health health() {
		Health.Builder health = Health.up();
		Map<String, TrackedRuns> watched = new TreeMap<>(this.runs.boundedRuns());
		watched.keySet().removeIf((name) -> !isScheduled(name));
		watched.putAll(this.runs.streams());
		watched.forEach((name, tracked) -> {
			Optional<Problem> problem = problemIn(tracked, isScheduled(name));
			Map<String, Object> details = new LinkedHashMap<>();
			details.put("state", tracked.state());
			details.put("lag", tracked.lag());
			problem.ifPresent((found) -> {
				health.status(Status.DOWN);
				details.put("problem", found.message());
				if (found.blockedAt() != null) {
					details.put("topic", found.blockedAt().topic());
					details.put("partition", found.blockedAt().partition());
					details.put("offset", found.blockedAt().offset());
				}
			});
			health.withDetail(name, details);
		});
		return health.build();
	}

	private boolean isScheduled(String name) {
		return this.declared.stream().anyMatch((streams) -> streams.isScheduled(name));
	}

	private Optional<Problem> problemIn(TrackedRuns tracked, boolean scheduled) {
		RunStatus last = tracked.last();
		// A schedule recovers when a run completes, and not as soon as one starts.
		if ((scheduled || tracked.active().isEmpty()) && last != null && last.state() == State.FAILED
				&& last.failure() != null) {
			return Optional.of(new Problem(String.valueOf(last.failure().getMessage()), last.oldestUnfinished()));
		}
		return tracked.active().stream().flatMap((run) -> stall(run).stream()).findFirst();
	}

	private Optional<Problem> stall(Run run) {
		RunStatus status = run.status();
		if (status.failure() instanceof OutageException outage && status.state() != State.PAUSED) {
			return Optional.of(new Problem(String.valueOf(outage.getMessage()), status.oldestUnfinished()));
		}
		// Without its brokers a stream cannot know its lag.
		boolean hasWork = status.result().remaining() > 0 || status.state() == State.STARTING
				|| status.state() == State.RECONNECTING;
		Duration still = this.runs.timeWithoutProgress(run, status);
		if (!hasWork || status.state() == State.PAUSED || still.compareTo(this.stallTimeout) < 0) {
			return Optional.empty();
		}
		String cause = (status.failure() != null) ? " " + status.failure().getMessage() : "";
		return Optional
			.of(new Problem("No progress for " + StatusFormatter.time(still) + "." + cause, status.oldestUnfinished()));
	}

	private record Problem(String message, @Nullable Origin blockedAt) {

	}

}
