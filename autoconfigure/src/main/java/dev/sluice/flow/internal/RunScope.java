package dev.sluice.flow.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.SourceConnector;

/**
 * What all sessions of one run share.
 */
final class RunScope {

	final Plan plan;

	final RunClock clock;

	final SourceConnector<?> source;

	final SourceHistory history;

	final RunProgress progress;

	final OutageWarning outageWarning;

	/** In a series, holds the reader and the writers between its runs. */
	final @Nullable ConnectorKeeper keeper;

	final RedoLog redo = new RedoLog();

	/** The positions of the last commit, for a source whose positions nobody stores. */
	final Map<Partition, Position> committed = new HashMap<>();

	private final Map<Object, Object> state = new HashMap<>();

	private volatile boolean stopping;

	private volatile long stopTime;

	volatile boolean paused;

	/** The outage that the current session waits out. */
	volatile @Nullable SluiceException outage;

	/** The outage that ended an earlier session, until a later one gets somewhere. */
	volatile @Nullable SluiceException earlierOutage;

	RunScope(Plan plan, RunClock clock, @Nullable ConnectorKeeper keeper) {
		this.keeper = keeper;
		this.plan = plan;
		this.clock = clock;
		this.source = Connectors.of(plan.source());
		this.history = SourceHistory.of(plan.source());
		this.progress = new RunProgress(plan);
		this.outageWarning = new OutageWarning(plan.name());
	}

	@SuppressWarnings("unchecked") // Whoever owns a key knows the type of its value.
	synchronized <S> S state(Object key, Supplier<S> initial) {
		if (!this.state.containsKey(key)) {
			this.state.put(key, initial.get());
		}
		return (S) Objects.requireNonNull(this.state.get(key));
	}

	void requestStop() {
		this.stopTime = this.clock.nanoTime();
		this.stopping = true;
	}

	boolean isStopping() {
		return this.stopping;
	}

	/** Says whether a stop has used up the shutdown timeout. */
	boolean isOverdue() {
		return isStopping() && this.clock.hasPassed(this.plan.shutdownTimeout(), this.stopTime);
	}

}
