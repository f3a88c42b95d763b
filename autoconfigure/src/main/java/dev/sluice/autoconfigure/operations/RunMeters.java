package dev.sluice.autoconfigure.operations;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;

/**
 * Registers meters for each run name. The meters read the runs' counts when the registry
 * publishes them.
 */
final class RunMeters implements RunListener {

	private static final Map<String, ToLongFunction<RunResult>> COUNTS = Map.of("read", RunResult::read, "written",
			RunResult::written, "skipped", RunResult::skipped, "filtered", RunResult::filtered, "dead.lettered",
			RunResult::deadLettered, "missed", RunResult::missed, "superseded", RunResult::superseded);

	private final Supplier<@Nullable MeterRegistry> registry;

	private final Map<String, Named> byName = new ConcurrentHashMap<>();

	private final RunNames names;

	RunMeters(Supplier<@Nullable MeterRegistry> registry, RunNames names) {
		this.names = names;
		this.registry = registry;
	}

	@Override
	public void started(Run run) {
		MeterRegistry meters = this.registry.get();
		if (meters != null) {
			this.byName.computeIfAbsent(this.names.of(run), (name) -> new Named(name, meters)).runs.started(run);
		}
	}

	@Override
	public void finished(Run run, RunStatus status) {
		Named named = this.byName.get(this.names.of(run));
		if (named != null) {
			named.finished(run, status);
		}
	}

	private static final class Named {

		private final String name;

		private final MeterRegistry meters;

		private final TrackedRuns runs = new TrackedRuns();

		private final Map<String, Long> ofEndedRuns = new HashMap<>();

		private final Map<String, Long> published = new HashMap<>();

		Named(String name, MeterRegistry meters) {
			this.name = name;
			this.meters = meters;
			COUNTS.forEach((what, count) -> FunctionCounter
				.builder("sluice.records." + what, this, (named) -> named.total(what, count))
				.description("Records " + what.replace('.', '-'))
				.tag("name", name)
				.register(meters));
			Gauge.builder("sluice.records.in.flight", this.runs, TrackedRuns::inFlight)
				.description("Records that were read and are not yet finished")
				.tag("name", name)
				.register(meters);
			Gauge.builder("sluice.lag", this.runs, TrackedRuns::lag)
				.description("Offsets still to read")
				.tag("name", name)
				.register(meters);
		}

		// The counts fall when a transaction is aborted, but a counter must not. It keeps
		// its value until the records have been processed again.
		private synchronized long total(String what, ToLongFunction<RunResult> count) {
			long atWork = this.runs.active().stream().map((run) -> run.status().result()).mapToLong(count).sum();
			return this.published.merge(what, this.ofEndedRuns.getOrDefault(what, 0L) + atWork, Math::max);
		}

		void finished(Run run, RunStatus status) {
			synchronized (this) {
				COUNTS.forEach(
						(what, count) -> this.ofEndedRuns.merge(what, count.applyAsLong(status.result()), Long::sum));
				this.runs.finished(run, status);
			}
			Timer.builder("sluice.run.duration")
				.description("How long runs took")
				.tags("name", this.name, "outcome", StatusFormatter.outcome(status))
				.register(this.meters)
				.record(status.result().duration());
		}

	}

}
