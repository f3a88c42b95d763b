package dev.sluice.autoconfigure.operations;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;

/**
 * Creates an observation for each run, as a child of the caller's observation.
 */
final class RunObservations implements RunListener {

	private final Supplier<ObservationRegistry> registry;

	private final Map<Run, Observation> open = new ConcurrentHashMap<>();

	private final RunNames names;

	RunObservations(Supplier<ObservationRegistry> registry, RunNames names) {
		this.names = names;
		this.registry = registry;
	}

	@Override
	public void started(Run run) {
		this.open.put(run,
				Observation.createNotStarted("sluice.run", this.registry.get())
					.contextualName(run.name() + " run")
					.lowCardinalityKeyValue("name", this.names.of(run))
					.lowCardinalityKeyValue("kind", run.isBounded() ? "bounded" : "stream")
					.start());
	}

	@Override
	public void finished(Run run, RunStatus status) {
		Observation observation = this.open.remove(run);
		if (observation == null) {
			return;
		}
		if (status.state() == RunStatus.State.FAILED && status.failure() != null) {
			// Tracers export the causes too, and a step's own exception may quote its
			// row.
			observation.error(new SluiceException(String.valueOf(status.failure().getMessage())));
		}
		RunResult result = status.result();
		observation.lowCardinalityKeyValue("outcome", StatusFormatter.outcome(status))
			.highCardinalityKeyValue("records.read", String.valueOf(result.read()))
			.highCardinalityKeyValue("records.written", String.valueOf(result.written()))
			.stop();
	}

}
