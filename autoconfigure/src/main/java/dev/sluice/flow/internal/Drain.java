package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.spi.RetryTransactionException;

/**
 * Brings a session's work to rest, before it ends or gives up partitions: it gives back
 * the records that were not begun, finishes the others, and commits or aborts.
 * <p>
 * Kafka wants that commit made inside its rebalance callback, on the polling thread. So
 * this is a state machine of its own, which the callback drives without touching the
 * {@link Session}. A rebalance during the last drain takes that one over where it stands.
 */
final class Drain {

	private static final Logger logger = LoggerFactory.getLogger(Drain.class);

	private final RunScope run;

	private final Pipeline pipeline;

	private final StopSignal stop;

	private final InFlightRecords inFlight;

	private State state = State.IDLE;

	private boolean ending;

	private boolean cancelled;

	private boolean aborted;

	private long start;

	private Duration patience = Duration.ZERO;

	Drain(RunScope run, Pipeline pipeline) {
		this.run = run;
		this.pipeline = pipeline;
		this.stop = pipeline.stop;
		this.inFlight = pipeline.inFlight;
	}

	/**
	 * Drains for the last time.
	 * @param cancel whether a bounded run is ending before its source has
	 */
	void forEnd(boolean cancel) {
		this.ending = true;
		this.cancelled = cancel;
		this.stop.end();
		drive(this.run.plan.shutdownTimeout(), true);
	}

	/** Ends a session whose records are all finished and committed. */
	void skip() {
		this.state = State.FINAL;
	}

	void forRevocation(Duration groupPatience) {
		drive(groupPatience, false);
		if (this.state == State.IDLE) {
			this.pipeline.participants.revoke();
		}
	}

	/** Says whether the session has made its last commit or abort. */
	boolean isFinal() {
		return this.state == State.FINAL;
	}

	private void drive(Duration newPatience, boolean mayCallReader) {
		if (this.state == State.IDLE) {
			this.state = State.GIVING_BACK;
			this.start = this.run.clock.nanoTime();
			this.patience = newPatience;
		}
		while (this.state != State.IDLE && this.state != State.FINAL) {
			try {
				State before = this.state;
				this.state = step(mayCallReader);
				if (this.state == before) {
					rest(mayCallReader);
				}
			}
			catch (RuntimeException | Error ex) {
				if (this.state != State.FINAL) {
					this.stop.failWithoutCommit(ex);
					this.state = State.ABORTING;
				}
			}
		}
	}

	private State step(boolean mayCallReader) {
		if (this.state != State.ABORTING && mustAbort()) {
			return State.ABORTING;
		}
		return switch (this.state) {
			case GIVING_BACK -> giveBack();
			case FINISHING -> finish();
			case COMMITTING -> commit(mayCallReader);
			case ABORTING -> abort();
			case IDLE, FINAL -> this.state;
		};
	}

	private boolean mustAbort() {
		return this.stop.forbidsCommit()
				|| (this.pipeline.checkpointer.isTransactional() && (this.cancelled || this.stop.hasCutoff()));
	}

	private State giveBack() {
		this.inFlight.giveBackTails();
		this.pipeline.throttles.beginDrain();
		this.pipeline.lanes.flush();
		this.pipeline.participants.flushSteps();
		this.pipeline.participants.flushWriters();
		return State.FINISHING;
	}

	private State finish() {
		this.pipeline.outages.abandonUndecided();
		this.inFlight.collect();
		if (this.inFlight.isSettled()) {
			return (this.pipeline.checkpointer.isTransactional() && this.inFlight.hasWritesPastOffsets())
					? State.ABORTING : State.COMMITTING;
		}
		if (isOutOfTime()) {
			giveUp();
			return State.COMMITTING;
		}
		// A slow key's backlog gets half the time, and what is begun by then the rest.
		Duration backlogTime = Collections.min(List.of(this.patience, this.run.plan.shutdownTimeout())).dividedBy(2);
		if (this.run.clock.hasPassed(backlogTime, this.start)) {
			if (!this.pipeline.checkpointer.isTransactional()) {
				this.inFlight.giveBackAll();
			}
			if (this.pipeline.lanes.holdsBegunRecords()) {
				// The rest of a batch is set aside, and so read again.
				this.pipeline.evidence.suspend();
			}
		}
		this.run.progress.update(this.pipeline);
		return State.FINISHING;
	}

	private void giveUp() {
		String message = "Work on the record at " + this.inFlight.oldestUnfinished()
				+ " did not finish in time. It stays uncommitted, and will be read again.";
		if (this.run.isStopping()) {
			logger.warn("{}: {}", this.run.plan.name(), message);
			this.stop.cutOffAll();
		}
		else {
			this.stop.fail(new ConnectionLostException(message, null));
		}
	}

	private State commit(boolean mayCallReader) {
		if (this.pipeline.checkpointer.commit()) {
			return done();
		}
		if (!mustAbort() && (!mayCallReader || isOutOfTime())) {
			throw new ConnectionLostException("A rebalance kept the run from committing", null);
		}
		return State.COMMITTING;
	}

	private State abort() {
		this.stop.cutOffAll();
		this.run.redo.size = Math.max(this.run.redo.size, (this.stop.failure() instanceof RetryTransactionException)
				? this.pipeline.checkpointer.schedule.size() : 0);
		this.pipeline.participants.abort();
		this.aborted = true;
		return done();
	}

	private State done() {
		this.inFlight.clear();
		this.pipeline.throttles.endDrain();
		if (!this.ending && !this.aborted && !this.stop.hasCutoff()) {
			return State.IDLE;
		}
		if (!this.ending) {
			// This is ignored if the session has failed for a reason of its own.
			this.stop
				.fail(new RetryTransactionException("A rebalance came while some records were unfinished", Map.of()));
		}
		return State.FINAL;
	}

	private boolean isOutOfTime() {
		return this.run.clock.hasPassed(this.patience, this.start) || this.run.isOverdue();
	}

	private void rest(boolean mayCallReader) {
		this.pipeline.flushIfStalled();
		this.stop.awaitEvent(SourcePoller.TICK);
		if (mayCallReader) {
			this.pipeline.poller.keepAliveIfDue();
		}
	}

	private enum State {

		IDLE, GIVING_BACK, FINISHING, COMMITTING, ABORTING, FINAL

	}

}
