package dev.sluice.flow.internal;

import java.util.Optional;
import java.util.OptionalLong;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.OutageHandler.Supply;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.RetryTransactionException;

/**
 * The state machine of the run's thread, from opening the source and the destinations to
 * closing them. A run that loses its connection or its transaction goes on in a new
 * session.
 */
final class Session {

	private final RunScope run;

	private final StopSignal stop;

	private boolean sourceEnded;

	Session(RunScope run) {
		this.run = run;
		this.stop = new StopSignal(run.clock);
	}

	/**
	 * Works until the source ends or the run is stopped.
	 * @param onOpened is called once everything is open
	 * @return whether the source ended
	 * @throws SluiceException if the session failed
	 */
	boolean work(Runnable onOpened) {
		OpenConnectors connectors = keptConnectors().orElseGet(() -> new OpenConnectors(this.run, this.stop));
		try {
			Pipeline pipeline = new Pipeline(this.run, this.stop, connectors);
			onOpened.run();
			State state = State.READING;
			while (state != State.CLOSED) {
				state = step(state, pipeline);
			}
		}
		finally {
			close(connectors);
		}
		SluiceException failure = this.stop.failure();
		if (failure != null) {
			throw failure;
		}
		return this.sourceEnded;
	}

	/** Takes over the reader and the writers of a series' last run, if they will do. */
	private Optional<OpenConnectors> keptConnectors() {
		OpenConnectors kept = (this.run.keeper != null) ? this.run.keeper.take() : null;
		boolean resumed = false;
		try {
			resumed = kept != null && kept.resume(this.run, this.stop);
			return resumed ? Optional.ofNullable(kept) : Optional.empty();
		}
		finally {
			if (kept != null && !resumed) {
				kept.close();
			}
		}
	}

	private State step(State state, Pipeline pipeline) {
		if (state == State.DRAINING) {
			return drain(pipeline);
		}
		try {
			pipeline.inFlight.collect();
			// A destination may abandon rows before it reports the failure behind that.
			if (this.stop.failure() != null || this.run.isStopping()
					|| (this.stop.hasCutoff() && pipeline.inFlight.isSettled())) {
				return State.DRAINING;
			}
			feedLanes(pipeline);
			return (state == State.READING) ? read(pipeline) : finish(pipeline);
		}
		catch (ConnectionLostException ex) {
			this.stop.failWithoutCommit(ex);
		}
		catch (RuntimeException | Error ex) {
			this.stop.fail(ex);
		}
		return State.DRAINING;
	}

	private void feedLanes(Pipeline pipeline) {
		pipeline.commitIfDue();
		boolean admits = !this.run.paused && !this.stop.hasCutoff() && pipeline.outages.admitsRecords();
		pipeline.lanes.submit(pipeline.inFlight.admit(admits ? pipeline.room() : 0));
		if (!this.run.paused || !this.run.plan.bounded()) {
			pipeline.outages.advance(supply(pipeline));
		}
		this.run.progress.update(pipeline);
	}

	private Supply supply(Pipeline pipeline) {
		if (this.run.paused) {
			return Supply.NONE_FOR_NOW;
		}
		if (pipeline.poller.waiting() > 0 || !pipeline.evidence.isWatching()) {
			return Supply.MORE;
		}
		if (pipeline.poller.state() != Reader.State.READING) {
			return Supply.NONE;
		}
		OptionalLong unread = pipeline.reader.unread();
		if (this.run.plan.bounded()) {
			return unread.isPresent() ? Supply.MORE : Supply.OPEN_ENDED;
		}
		return (pipeline.poller.lastPollSize() == 0 && unread.orElse(0) == 0) ? Supply.NONE_FOR_NOW : Supply.OPEN_ENDED;
	}

	private State read(Pipeline pipeline) {
		if (pipeline.poller.state() != Reader.State.READING) {
			return State.FINISHING;
		}
		boolean room = (pipeline.inFlight.hasRoom() && pipeline.outages.admitsRecords())
				|| pipeline.outages.wantsRecords();
		if (!room || pipeline.poller.hasBatches() || this.run.paused) {
			rest(pipeline);
		}
		else if (pipeline.lanes.isHungry() && !pipeline.participants.areBacklogged()) {
			poll(pipeline);
		}
		else {
			// More rows will come, so no batch is cut short unless memory is.
			if (pipeline.memory.isFull()) {
				pipeline.flushIfStalled();
			}
			await(pipeline);
		}
		return State.READING;
	}

	private void poll(Pipeline pipeline) {
		pipeline.poll();
		// Rows that are held back wait for more, unless something else waits for them.
		boolean awaited = pipeline.evidence.isWatching() || pipeline.checkpointer.schedule.room() == 0
				|| pipeline.lanes.isStalled();
		if (pipeline.memory.isFull() || (awaited && pipeline.poller.lastPollSize() == 0)) {
			pipeline.flushIfStalled();
		}
		if (pipeline.isCaughtUp() && pipeline.inFlight.isSettled() && pipeline.poller.waiting() == 0
				&& pipeline.reader.unread().orElse(-1) == 0) {
			this.run.earlierOutage = null;
		}
	}

	private State finish(Pipeline pipeline) {
		Reader.State state = pipeline.poller.state();
		if (state == Reader.State.READING) {
			return State.READING;
		}
		if (pipeline.poller.hasBatches() || !pipeline.inFlight.isSettled() || !pipeline.checkpointer.commit()) {
			rest(pipeline);
			return State.FINISHING;
		}
		if (state == Reader.State.WAITING) {
			pipeline.poll();
			return State.FINISHING;
		}
		this.sourceEnded = true;
		return State.DRAINING;
	}

	/**
	 * Waits while no more can be read, and has steps and writers pass on what they hold.
	 */
	private void rest(Pipeline pipeline) {
		// A transaction that is full and finished is committed next, with no wait.
		if (pipeline.checkpointer.schedule.room() > 0 || !pipeline.inFlight.isSettled()) {
			pipeline.lanes.flush();
			pipeline.flushIfStalled();
			await(pipeline);
		}
		else {
			pipeline.poller.keepAliveIfDue();
		}
	}

	private void await(Pipeline pipeline) {
		this.stop.awaitEvent(SourcePoller.TICK);
		pipeline.poller.keepAliveIfDue();
	}

	private State drain(Pipeline pipeline) {
		if (this.sourceEnded) {
			pipeline.drain.skip();
		}
		else {
			pipeline.drain.forEnd(this.run.plan.bounded());
		}
		if (this.stop.failure() == null && !this.sourceEnded && !this.run.isStopping()) {
			this.stop.fail(new SluiceException(
					"A destination abandoned a row and gave no reason. Its record stays uncommitted."));
		}
		SluiceException failure = this.stop.failure();
		if (failure == null && pipeline.reader.groupId() != null) {
			this.run.history.keepStreaks(this.run.plan.name(), pipeline.evidence.unprovenStreaks());
		}
		this.run.progress.sessionEnded(pipeline,
				!(failure instanceof ConnectionLostException || failure instanceof RetryTransactionException));
		return State.CLOSED;
	}

	private void close(OpenConnectors connectors) {
		this.stop.close();
		this.run.outage = null;
		ConnectorKeeper keeper = this.run.keeper;
		if (keeper != null && this.sourceEnded && this.stop.failure() == null && !this.run.isStopping()
				&& connectors.suspend(this.run)) {
			keeper.keep(connectors);
		}
		else {
			connectors.close();
		}
	}

	void wake() {
		this.stop.wake();
	}

	private enum State {

		/** The source has more. Records are polled as far as there is room. */
		READING,

		/**
		 * This instance has polled all of its records, and commits once they are
		 * finished.
		 */
		FINISHING,

		/** The source has ended, the run was stopped, or something has failed. */
		DRAINING,

		CLOSED

	}

}
