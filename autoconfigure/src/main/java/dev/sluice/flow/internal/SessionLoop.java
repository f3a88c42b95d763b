package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.internal.Sentences;

/**
 * Runs one session after the other, for as long as a failure is one that a new session
 * can get over.
 */
final class SessionLoop {

	private static final Logger logger = LoggerFactory.getLogger(SessionLoop.class);

	/**
	 * How often a transaction is redone while that neither commits nor finds a bad
	 * record.
	 */
	private static final int MOST_FRUITLESS_REDOS = 10;

	private static final Duration LINGER_CHECK = Duration.ofMillis(20);

	private final RunScope run;

	private final Plan plan;

	private final Observer observer;

	private final StopSignal pauses;

	private volatile @Nullable Session session;

	private boolean connected;

	private boolean opened;

	private int failures;

	private long failingSince;

	private int fruitlessRedos;

	SessionLoop(RunScope run, Observer observer) {
		this.run = run;
		this.plan = run.plan;
		this.observer = observer;
		this.pauses = new StopSignal(run.clock);
	}

	/**
	 * Works until the source ends or the run is stopped.
	 * @return whether the source ended
	 */
	boolean work() {
		while (awaitEarlierSessions()) {
			long read = this.run.progress.earlierSessions().read();
			Session next = new Session(this.run);
			this.session = next;
			this.opened = false;
			try {
				return next.work(this::opened);
			}
			catch (RuntimeException thrown) {
				SluiceException failure = Failures.wrap(thrown);
				if (this.run.isStopping()
						&& (!this.opened || Failures.isCausedBy(failure, InterruptedException.class))) {
					return false;
				}
				if (this.run.progress.earlierSessions().read() > read) {
					this.failures = 0;
					this.fruitlessRedos = 0;
				}
				recoverFrom(failure);
			}
		}
		return false;
	}

	private void opened() {
		this.opened = true;
		this.connected = true;
		this.observer.opened();
	}

	/** Keeps a key from being worked on twice at once, and says whether to go on. */
	private boolean awaitEarlierSessions() {
		long start = this.run.clock.nanoTime();
		while (!this.run.isStopping() && this.run.history.hasLingeringWork()) {
			if (this.plan.bounded() && this.run.clock.hasPassed(this.plan.shutdownTimeout(), start)) {
				throw new SluiceException("A step or a destination of an earlier run of " + this.plan.source().name()
						+ " has not returned, and ignores interrupts. Nothing was read, so that no key is worked on twice at once.");
			}
			this.pauses.delay(LINGER_CHECK).join();
		}
		return !this.run.isStopping();
	}

	private void recoverFrom(SluiceException failure) {
		if (failure instanceof RetryTransactionException retry) {
			prepareRedo(retry);
			return;
		}
		this.connected |= failure instanceof ConnectionLostException loss && loss.wasConnected();
		if (!(failure instanceof OutageException) || this.plan.bounded()
				|| !(this.connected || this.plan.waitsForBrokers()) || !this.run.source.isResumable()) {
			throw failure;
		}
		this.failingSince = (this.failures == 0) ? this.run.clock.nanoTime() : this.failingSince;
		// One lost connection is routine, and is not yet reported as an outage.
		if (!(failure instanceof ConnectionLostException)
				|| this.run.clock.hasPassed(this.plan.outageTimeout(), this.failingSince)) {
			this.run.earlierOutage = failure;
		}
		logger.warn("Stream {} {}. {}", this.plan.name(),
				this.connected ? "goes on from its last commit" : "cannot start yet, and keeps trying",
				failure.getMessage());
		this.observer.reconnecting(failure);
		this.pauses.delay(BackOff.RECONNECT.after(this.failures++)).join();
	}

	private void prepareRedo(RetryTransactionException retry) {
		// A replay reads the refused letter again, since only the letter says which
		// record it stands for.
		if (!this.plan.toleratesBadRecords() && !retry.badRecords().isEmpty() && this.plan.mode() != Plan.Mode.REPLAY) {
			Map.Entry<Origin, Throwable> first = Collections.min(retry.badRecords().entrySet(),
					Comparator.comparingLong((bad) -> bad.getKey().offset()));
			throw BadRecordHandler.underFailPolicy(first.getKey(), first.getValue());
		}
		if (!this.run.source.isResumable()) {
			throw new SluiceException(Sentences.withoutFullStop(Failures.describe(retry))
					+ ". The transaction cannot be done again, because source " + this.plan.source().name()
					+ " can be read only once. For rows in memory, pass a Collection.", retry.getCause());
		}
		this.fruitlessRedos = this.run.redo.addRefused(retry.badRecords()) ? 0 : this.fruitlessRedos + 1;
		if (this.fruitlessRedos > MOST_FRUITLESS_REDOS) {
			this.fruitlessRedos = 0;
			recoverFrom(new OutageException(
					"The transaction was redone " + MOST_FRUITLESS_REDOS + " times in vain: " + retry.getMessage(),
					retry));
			return;
		}
		logger.info("{}: the transaction is done again from the last commit. {}", this.plan.name(), retry.getMessage());
	}

	/** Has the loop look at a stop or a resume at once. */
	void wake() {
		if (this.run.isStopping()) {
			this.pauses.end();
		}
		Session current = this.session;
		if (current != null) {
			current.wake();
		}
	}

	/** Hears when the run connects and loses its connection. */
	interface Observer {

		void opened();

		void reconnecting(SluiceException failure);

	}

}
