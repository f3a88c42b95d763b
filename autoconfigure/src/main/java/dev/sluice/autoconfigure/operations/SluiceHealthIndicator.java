package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

import dev.sluice.flow.Origin;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.RunStatus.State;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/**
 * DOWN while a stream has failed or stalled. It reads what the streams last reported, and
 * never asks a broker.
 */
final class SluiceHealthIndicator implements HealthIndicator {

	private final RunRegistry book;

	private final Duration stallTimeout;

	SluiceHealthIndicator(RunRegistry book, Duration stallTimeout) {
		this.book = book;
		this.stallTimeout = stallTimeout;
	}

	@Override
	public Health health() {
		Health.Builder health = Health.up();
		this.book.streams().forEach((name, group) -> {
			Optional<Trouble> trouble = troubleIn(group);
			Map<String, Object> details = new LinkedHashMap<>();
			details.put("state", group.state());
			details.put("lag", group.lag());
			trouble.ifPresent((found) -> {
				health.status(Status.DOWN);
				details.put("problem", found.problem());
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

	private Optional<Trouble> troubleIn(TrackedRuns group) {
		RunStatus last = group.last();
		if (group.active().isEmpty() && last != null && last.failure() != null) {
			return Optional.of(new Trouble(String.valueOf(last.failure().getMessage()), last.oldestUnfinished()));
		}
		return group.active().stream().flatMap((run) -> stall(run).stream()).findFirst();
	}

	private Optional<Trouble> stall(Run run) {
		RunStatus status = run.status();
		// Without its brokers a stream cannot know its lag.
		boolean hasWork = status.result().remaining() > 0 || status.state() == State.STARTING
				|| status.state() == State.RECONNECTING;
		Duration still = this.book.stillFor(run, status);
		if (!hasWork || status.state() == State.PAUSED || still.compareTo(this.stallTimeout) < 0) {
			return Optional.empty();
		}
		String cause = (status.failure() != null) ? " " + status.failure().getMessage() : "";
		return Optional
			.of(new Trouble("No progress for " + StatusFormatter.time(still) + "." + cause, status.oldestUnfinished()));
	}

	private record Trouble(String problem, @Nullable Origin blockedAt) {

	}

}
