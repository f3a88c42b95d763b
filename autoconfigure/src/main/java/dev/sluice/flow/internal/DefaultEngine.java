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
		return start(new RunScope(plan, this.clock, null), owner);
	}

	@Override
	protected Series open(Plan plan) {
		ConnectorKeeper keeper = new ConnectorKeeper(plan.name(), this.clock);
		return new Series() {

			@Override
			public Run start(Consumer<Run> owner) {
				return DefaultEngine.start(new RunScope(plan, DefaultEngine.this.clock, keeper), owner);
			}

			@Override
			public void disconnect() {
				keeper.disconnect();
			}

		};
	}

	private static Run start(RunScope scope, Consumer<Run> owner) {
		ActiveRun run = new ActiveRun(scope, Engine::attachResult);
		owner.accept(run);
		run.start();
		return run;
	}

	@Override
	protected List<DeadLetter> pendingLetters(Plan plan, int limit) {
		return new ListingContext(plan).pendingLetters(limit);
	}

}
