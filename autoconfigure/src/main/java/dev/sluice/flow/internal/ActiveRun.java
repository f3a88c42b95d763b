package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Plan;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.RunStatus.State;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Failures;

/**
 * A run's thread, and what its owner can ask of it.
 */
final class ActiveRun implements Run, SessionLoop.Observer {

	private static final Logger logger = LoggerFactory.getLogger(ActiveRun.class);

	/** What an ending run gets for its last commit, after the shutdown timeout. */
	private static final Duration LAST_COMMIT = Duration.ofSeconds(5);

	private final RunScope run;

	private final Plan plan;

	private final BiConsumer<SluiceException, RunResult> attachResult;

	private final SessionLoop sessions;

	private final ListenerNotifier listeners;

	private final Thread thread;

	private final CompletableFuture<RunResult> outcome = new CompletableFuture<>();

	/**
	 * Completes once the thread is started, so that whoever stops the run early can wait
	 * for it.
	 */
	private final CompletableFuture<@Nullable Void> started = new CompletableFuture<>();

	private volatile Phase phase = new Phase(State.STARTING, null);

	private volatile boolean failureSeen;

	ActiveRun(RunScope run, BiConsumer<SluiceException, RunResult> attachResult) {
		this.run = run;
		this.plan = run.plan;
		this.attachResult = attachResult;
		this.sessions = new SessionLoop(run, this);
		this.listeners = new ListenerNotifier(this, run.plan);
		this.thread = new Thread(this::work, "sluice-" + run.plan.name());
		this.thread.setDaemon(false);
	}

	void start() {
		try {
			this.listeners.started();
			this.thread.start();
		}
		finally {
			this.started.complete(null);
		}
	}

	private void work() {
		Phase end;
		try {
			end = (this.sessions.work() || !isBounded()) ? new Phase(State.COMPLETED, null)
					: new Phase(State.CANCELLED, new RunCancelledException(
							"Run " + name() + " was cancelled. The next run starts after what it committed."));
		}
		catch (RuntimeException | Error ex) {
			end = new Phase(State.FAILED, Failures.wrap(ex));
			if (!isBounded()) {
				logger.error("Stream {} has failed: {}", name(), Failures.describe(ex));
			}
		}
		this.run.progress.stopClock();
		RunStatus status = this.run.progress.status(end.state(), end.failure());
		SluiceException failure = end.failure();
		if (failure != null) {
			this.attachResult.accept(failure, status.result());
		}
		enter(end);
		try {
			this.listeners.finished(status);
		}
		finally {
			if (failure != null) {
				this.outcome.completeExceptionally(failure);
			}
			else {
				this.outcome.complete(status.result());
			}
		}
	}

	// A stop that came too late to cut the connecting short is seen by the session.
	private synchronized void enter(Phase next) {
		this.phase = next;
		Thread.interrupted();
	}

	@Override
	public void opened() {
		enter(new Phase(State.RUNNING, null));
	}

	@Override
	public void reconnecting(SluiceException failure) {
		this.phase = new Phase(State.RECONNECTING, failure);
	}

	@Override
	public String name() {
		return this.plan.name();
	}

	@Override
	public Source<?> source() {
		return this.plan.source();
	}

	@Override
	public List<Destination<?>> destinations() {
		return this.plan.destinations();
	}

	@Override
	public boolean isBounded() {
		return this.plan.bounded();
	}

	@Override
	public RunStatus status() {
		Phase now = this.phase;
		if (now.state().hasEnded()) {
			return this.run.progress.status(now.state(), now.failure());
		}
		State state = this.run.isStopping() ? State.STOPPING : this.run.paused ? State.PAUSED : now.state();
		return this.run.progress.status(state,
				Stream.of(now.failure(), this.run.outage, this.run.earlierOutage)
					.filter(Objects::nonNull)
					.findFirst()
					.orElse(null));
	}

	@Override
	public void pause() {
		this.run.paused = true;
	}

	@Override
	public void resume() {
		this.run.paused = false;
		this.sessions.wake();
	}

	@Override
	public synchronized void stop() {
		if (!this.run.isStopping()) {
			this.run.requestStop();
			this.sessions.wake();
			State state = this.phase.state();
			if (state == State.STARTING || state == State.RECONNECTING) {
				// Nothing is in flight, and connecting may wait for a dead broker.
				this.thread.interrupt();
			}
		}
	}

	@Override
	public RunResult await() {
		if (!waitsForCaller()) {
			join();
		}
		else if (!this.phase.state().hasEnded()) {
			throw new IllegalStateException("Run " + name()
					+ " cannot end while its own listener or thread waits for that. Use completion() instead.");
		}
		this.failureSeen = true;
		RunStatus status = status();
		if (status.state() == State.COMPLETED) {
			return status.result();
		}
		throw (status.state().hasEnded() && status.failure() != null) ? status.failure()
				: new RunCancelledException("Run " + name() + " was cancelled, and has not ended yet.");
	}

	private void join() {
		try {
			this.started.join();
			this.thread.join();
		}
		catch (InterruptedException ex) {
			stopAndWait();
			Thread.currentThread().interrupt();
		}
	}

	/** Says whether the run cannot end before the calling code has returned. */
	private boolean waitsForCaller() {
		return Thread.currentThread().equals(this.thread) || this.listeners.isCaller();
	}

	@Override
	public CompletionStage<RunResult> completion() {
		return this.outcome.minimalCompletionStage();
	}

	@Override
	public void close() {
		stopAndWait();
		Phase end = this.phase;
		if (end.state() == State.FAILED && end.failure() != null && !this.failureSeen) {
			this.failureSeen = true;
			throw end.failure();
		}
	}

	private void stopAndWait() {
		stop();
		if (waitsForCaller()) {
			return;
		}
		this.started.join();
		boolean interrupted = Thread.interrupted();
		try {
			this.thread.join(this.plan.shutdownTimeout().plus(LAST_COMMIT).toMillis());
			// It may be waiting for a broker that is gone.
			this.thread.interrupt();
			this.thread.join(LAST_COMMIT.toMillis());
		}
		catch (InterruptedException ex) {
			interrupted = true;
		}
		if (interrupted) {
			Thread.currentThread().interrupt();
		}
	}

	private record Phase(State state, @Nullable SluiceException failure) {
	}

}
