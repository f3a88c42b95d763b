package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.FatalException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;

/**
 * Where a lookup table's callers wait for its thread. All who wait at one time share one
 * catch-up. Times are those of {@link System#nanoTime()}.
 */
final class CatchUps {

	private final Lock lock = new ReentrantLock();

	private final Condition changed = this.lock.newCondition();

	private final Runnable wakeUp;

	private volatile Outcome last = new Outcome(System.nanoTime() - 1, null, false);

	private volatile boolean wanted;

	CatchUps(Runnable wakeUp) {
		this.wakeUp = wakeUp;
	}

	/** Waits for a catch-up that began at the given time or later. */
	void await(long notBefore) {
		Outcome outcome = this.last;
		// During an outage nobody waits, so that runs can still stop and rebalance.
		if (!outcome.answers(notBefore) && !(outcome.failure() instanceof OutageException)) {
			outcome = awaitOutcome(notBefore);
		}
		SluiceException failure = outcome.failure();
		if (failure != null) {
			String message = String.valueOf(failure.getMessage());
			throw (failure instanceof OutageException) ? new OutageException(message, failure)
					: new FatalException(message, failure);
		}
	}

	private Outcome awaitOutcome(long notBefore) {
		this.lock.lock();
		try {
			Outcome first = this.last;
			for (Outcome outcome = first;; outcome = this.last) {
				if (outcome.answers(notBefore)
						|| (outcome.failure() instanceof OutageException && !outcome.equals(first))) {
					return outcome;
				}
				if (!this.wanted) {
					this.wanted = true;
					this.wakeUp.run();
					this.changed.signalAll();
				}
				this.changed.await();
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new SluiceException("The wait for a lookup table was interrupted", ex);
		}
		finally {
			this.lock.unlock();
		}
	}

	boolean isWanted() {
		return this.wanted;
	}

	/**
	 * Pauses the table's thread until a caller wants a catch-up, but no longer than
	 * given.
	 */
	void awaitWanted(Duration longest) throws InterruptedException {
		this.lock.lock();
		try {
			long left = longest.toNanos();
			while (!this.wanted && left > 0) {
				left = this.changed.awaitNanos(left);
			}
		}
		finally {
			this.lock.unlock();
		}
	}

	/** Tells the callers how a catch-up has ended. Those who came later ask again. */
	void ended(Outcome outcome) {
		this.lock.lock();
		try {
			if (!this.last.forGood()) {
				this.last = outcome;
			}
			this.wanted = false;
			this.changed.signalAll();
		}
		finally {
			this.lock.unlock();
		}
	}

	@Nullable SluiceException failure() {
		return this.last.failure();
	}

	/**
	 * How a catch-up has ended.
	 *
	 * @param begun when it began
	 * @param failure why it failed, if it did
	 * @param forGood whether no other will follow
	 */
	record Outcome(long begun, @Nullable SluiceException failure, boolean forGood) {

		boolean answers(long notBefore) {
			return this.forGood || this.begun - notBefore >= 0;
		}

	}

}
