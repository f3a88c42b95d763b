package dev.sluice.flow.internal;

import java.util.List;
import java.util.function.Consumer;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Engine;
import dev.sluice.flow.Plan;
import dev.sluice.flow.Run;

/**
 * The engine, as package {@code flow} finds it.
 */
public final class DefaultEngine extends Engine {

	private final RunClock clock;

	public DefaultEngine() {
		this(RunClock.SYSTEM);
	}

	public DefaultEngine(RunClock clock) {
		this.clock = clock;
	}

	@Override
	public Run start(Plan plan, Consumer<Run> owner) {
		ActiveRun run = new ActiveRun(new RunScope(plan, this.clock), Engine::attachResult);
		owner.accept(run);
		run.start();
		return run;
	}

	@Override
	protected List<DeadLetter> pendingLetters(Plan plan, int limit) {
		return new ListingContext(plan).pendingLetters(limit);
	}

}
