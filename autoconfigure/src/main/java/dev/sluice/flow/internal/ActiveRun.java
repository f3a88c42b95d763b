package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.RunStatus.State;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.RetryTransactionException;

/**
 * A run's life: its thread, its sessions, and what its owner can ask of it.
 */
public final class ActiveRun implements Run {

	private static final Logger logger = LoggerFactory.getLogger(ActiveRun.class);

	/** What an ending run gets for its last commit, after the shutdown timeout. */
	private static final Duration LAST_COMMIT = Duration.ofSeconds(5);

	private final Plan plan;

	private final Progress progress;

	private final Listeners listeners;

	private final Thread thread;

	private final AtomicLong badRecords = new AtomicLong();

	private final CountDownLatch stopRequested = new CountDownLatch(1);

	private final CompletableFuture<RunResult> outcome = new CompletableFuture<>();

	private volatile Phase phase = new Phase(State.STARTING, null);

	private volatile @Nullable Session session;

	private volatile long stopTime;

	private volatile boolean paused;

	private volatile boolean failureSeen;

	private boolean connected;

	private ActiveRun(Plan plan) {
		this.plan = plan;
		this.progress = new Progress(plan.bounded());
		this.listeners = new Listeners(this, plan.settings().name, plan.settings().listeners);
		this.thread = new Thread(this::work, "sluice-" + plan.settings().name);
		this.thread.setDaemon(false);
	}

	public static Run start(Plan plan, Consumer<Run> owner) {
		ActiveRun run = new ActiveRun(plan);
		owner.accept(run);
		run.listeners.started();
		run.thread.start();
		return run;
	}

	private void work() {
		Phase end;
		try {
			end = (runSessions() || !isBounded()) ? new Phase(State.COMPLETED, null)
					: new Phase(State.CANCELLED, new RunCancelledException(
							"Run " + name() + " was cancelled. The next run starts after what it committed."));
		}
		catch (RuntimeException | Error ex) {
			end = new Phase(State.FAILED, Faults.asFailure(ex));
			if (!isBounded()) {
				logger.error("Stream {} has failed: {}", name(), Faults.describe(ex));
			}
		}
		this.progress.stopClock();
		RunStatus status = this.progress.status(end.state(), end.failure());
		SluiceException failure = end.failure();
		if (failure != null) {
			failure.initResult(status.result());
		}
		synchronized (this) {
			this.phase = end;
			Thread.interrupted();
		}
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

	/** Says whether the source ended. */
	private boolean runSessions() {
		int failures = 0;
		while (!isStopping()) {
			long read = this.progress.readBefore();
			try {
				Session next = new Session(this.plan, this);
				this.session = next;
				return next.work();
			}
			catch (RuntimeException thrown) {
				SluiceException ex = Faults.asFailure(thrown);
				if (isStopping() && (this.phase.state() != State.RUNNING
						|| Faults.causes(ex).stream().anyMatch(InterruptedException.class::isInstance))) {
					return false;
				}
				if (ex instanceof RetryTransactionException retry) {
					if (this.plan.settings().policy.action() == ErrorPolicy.Action.FAIL && !retry.badRecords().isEmpty()) {
						var bad = Collections.min(retry.badRecords().entrySet(), Comparator.comparing((e) -> e.getKey().offset()));
						throw new BadRecordException("Bad record at " + bad.getKey() + ": " + Faults.describe(bad.getValue()), bad.getKey(), bad.getValue());
					}
					if (this.plan.source().keepsItsPlace()) {
						this.plan.refused().putAll(retry.badRecords());
						continue;
					}
				}
				boolean lost = ex instanceof ConnectionLostException;
				this.connected |= ex instanceof ConnectionLostException loss && loss.wasConnected();
				if (!lost || isBounded() || !this.connected || !this.plan.source().keepsItsPlace()) {
					throw ex;
				}
				failures = (this.progress.readBefore() > read) ? 0 : failures + 1;
				logger.warn("Stream {} goes on from its last commit. {}", name(), ex.getMessage());
				this.phase = new Phase(State.RECONNECTING, ex);
				awaitStop(Retries.backOff(Duration.ofMillis(100), failures, Duration.ofSeconds(10)));
			}
		}
		return false;
	}

	private void awaitStop(Duration wait) {
		try {
			if (this.stopRequested.await(wait.toNanos(), TimeUnit.NANOSECONDS)) {
				logger.debug("Stream {} was stopped while it was reconnecting", name());
			}
		}
		catch (InterruptedException ex) {
			stop();
		}
	}

	synchronized void opened() {
		// A stop that came too late to cut the opening short is seen by the loop.
		Thread.interrupted();
		this.connected = true;
		this.phase = new Phase(State.RUNNING, null);
	}

	Progress progress() {
		return this.progress;
	}

	AtomicLong badRecords() {
		return this.badRecords;
	}

	boolean isPaused() {
		return this.paused;
	}

	boolean isStopping() {
		return this.stopRequested.getCount() == 0;
	}

	boolean isOverdue() {
		return isStopping() && System.nanoTime() - this.stopTime >= this.plan.settings().shutdownTimeout.toNanos();
	}

	@Override
	public String name() {
		return this.plan.settings().name;
	}

	@Override
	public Source<?> source() {
		return this.plan.source();
	}

	@Override
	public List<Destination<?>> destinations() {
		return this.plan.links().stream().<Destination<?>>map(Link::destination).distinct().toList();
	}

	@Override
	public boolean isBounded() {
		return this.plan.bounded();
	}

	@Override
	public RunStatus status() {
		Phase now = this.phase;
		State state = now.state();
		if (!state.hasEnded() && isStopping()) {
			state = State.STOPPING;
		}
		else if (!state.hasEnded() && this.paused) {
			state = State.PAUSED;
		}
		return this.progress.status(state, now.failure());
	}

	@Override
	public void pause() {
		this.paused = true;
	}

	@Override
	public void resume() {
		this.paused = false;
		wake();
	}

	@Override
	public synchronized void stop() {
		if (!isStopping()) {
			this.stopTime = System.nanoTime();
			this.stopRequested.countDown();
			wake();
			State state = this.phase.state();
			if (state == State.STARTING || state == State.RECONNECTING) {
				// Nothing is in flight, and connecting may wait for a broker that is
				// gone.
				this.thread.interrupt();
			}
		}
	}

	private void wake() {
		Session current = this.session;
		if (current != null) {
			current.wake();
		}
	}

	@Override
	public RunResult await() {
		try {
			this.thread.join();
		}
		catch (InterruptedException ex) {
			stopAndWait();
			Thread.currentThread().interrupt();
		}
		this.failureSeen = true;
		RunStatus status = status();
		if (status.state() == State.COMPLETED) {
			return status.result();
		}
		throw (status.state().hasEnded() && status.failure() != null) ? status.failure()
				: new RunCancelledException("Run " + name() + " was cancelled, and has not ended yet.");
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
		if (Thread.currentThread().equals(this.thread)) {
			return;
		}
		boolean interrupted = Thread.interrupted();
		try {
			this.thread.join(this.plan.settings().shutdownTimeout.plus(LAST_COMMIT).toMillis());
			// It may wait for a broker that is gone, or for a source's iterator.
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
