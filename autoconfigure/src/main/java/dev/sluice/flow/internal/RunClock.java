package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The time by which a run retries, commits and gives up. Tests replace it.
 */
public interface RunClock {

	RunClock SYSTEM = new RunClock() {

		@Override
		public long nanoTime() {
			return System.nanoTime();
		}

		@Override
		public void schedule(Duration delay, Runnable task) {
			CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, Runnable::run).execute(task);
		}

	};

	long nanoTime();

	/**
	 * Runs a task later.
	 * @param delay how much later
	 * @param task a task that does not block
	 */
	void schedule(Duration delay, Runnable task);

	default Duration since(long nanoTime) {
		return Duration.ofNanos(nanoTime() - nanoTime);
	}

	default boolean hasPassed(Duration time, long start) {
		return since(start).compareTo(time) >= 0;
	}

}
