package dev.sluice.autoconfigure.operations;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import org.jspecify.annotations.Nullable;

/**
 * Runs that have something in common: those at work, and how the last one ended.
 */
final class TrackedRuns {

	private final List<Run> active = new CopyOnWriteArrayList<>();

	private volatile @Nullable RunStatus last;

	void started(Run run) {
		this.active.add(run);
	}

	void finished(Run run, RunStatus status) {
		this.last = status;
		this.active.remove(run);
	}

	List<Run> active() {
		return this.active;
	}

	@Nullable RunStatus last() {
		return this.last;
	}

	/** How the runs at work stand, or else how the last one ended. */
	private List<RunStatus> statuses() {
		List<RunStatus> now = this.active.stream().map(Run::status).toList();
		return now.isEmpty() ? Stream.ofNullable(this.last).toList() : now;
	}

	String state() {
		List<RunStatus> statuses = statuses();
		return statuses.isEmpty() ? "IDLE" : statuses.get(statuses.size() - 1).state().name();
	}

	// Runs that overlap hold different partitions.
	long lag() {
		return statuses().stream().mapToLong((status) -> status.result().remaining()).sum();
	}

	long inFlight() {
		return statuses().stream().mapToLong(RunStatus::inFlight).sum();
	}

}
