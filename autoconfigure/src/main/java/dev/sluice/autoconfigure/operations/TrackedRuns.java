package dev.sluice.autoconfigure.operations;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one name, source or destination: the active ones, and the status of the
 * last one that ended.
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

	/** Returns the status of each active run, or else that of the last one. */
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
