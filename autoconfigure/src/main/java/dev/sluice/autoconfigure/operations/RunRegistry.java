package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;

/**
 * Keeps track of an application's runs, for health and the endpoint.
 */
final class RunRegistry implements RunListener {

	private final SortedMap<String, TrackedRuns> streams = new ConcurrentSkipListMap<>();

	private final SortedMap<String, TrackedRuns> boundedRuns = new ConcurrentSkipListMap<>();

	// Weak, because an application may make a destination for each run.
	private final Map<Object, TrackedRuns> bySourceOrDestination = Collections.synchronizedMap(new WeakHashMap<>());

	private final Map<Run, Instant> lastPaused = new ConcurrentHashMap<>();

	private final RunNames names;

	RunRegistry(RunNames names) {
		this.names = names;
	}

	@Override
	public void started(Run run) {
		trackersOf(run).forEach((tracked) -> tracked.started(run));
	}

	@Override
	public void progress(Run run, RunStatus status) {
		if (status.state() == RunStatus.State.PAUSED) {
			this.lastPaused.put(run, Instant.now());
		}
	}

	@Override
	public void finished(Run run, RunStatus status) {
		trackersOf(run).forEach((tracked) -> tracked.finished(run, status));
		this.lastPaused.remove(run);
	}

	private List<TrackedRuns> trackersOf(Run run) {
		TrackedRuns named = (run.isBounded() ? this.boundedRuns : this.streams).computeIfAbsent(this.names.of(run),
				(name) -> new TrackedRuns());
		return Stream
			.concat(Stream.of(named),
					Stream.concat(Stream.of(run.source()), run.destinations().stream()).map(this::using))
			.toList();
	}

	SortedMap<String, TrackedRuns> streams() {
		return this.streams;
	}

	SortedMap<String, TrackedRuns> boundedRuns() {
		return this.boundedRuns;
	}

	TrackedRuns using(Object sourceOrDestination) {
		return this.bySourceOrDestination.computeIfAbsent(sourceOrDestination, (key) -> new TrackedRuns());
	}

	/** Returns the time since a run last made progress or was paused. */
	Duration timeWithoutProgress(Run run, RunStatus status) {
		Instant since = Collections.max(List.of(status.lastProgress(), this.lastPaused.getOrDefault(run, Instant.MIN)));
		return Duration.between(since, Instant.now());
	}

}
