package dev.sluice.jdbc;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.SluiceException;
import dev.sluice.internal.Interrupts;

/**
 * Runs all of a session's calls to one database, because Spring binds a transaction to a
 * thread. Whatever a call throws reaches its caller.
 */
final class DatabaseThread {

	private static final Logger logger = LoggerFactory.getLogger(DatabaseThread.class);

	/** How long each stage of closing waits for the running call. */
	private static final Duration GRACE = Duration.ofSeconds(1);

	private final ScheduledExecutorService executor;

	private volatile @Nullable Thread thread;

	DatabaseThread(ThreadFactory daemons) {
		this.executor = Executors.newSingleThreadScheduledExecutor((work) -> {
			Thread created = daemons.newThread(work);
			this.thread = created;
			return created;
		});
	}

	/**
	 * Runs a call on the thread and waits for its result.
	 * @param action completes "Cannot ..." in the error message
	 */
	<R extends @Nullable Object> R call(String action, Callable<R> work) {
		try {
			return this.executor.submit(work).get();
		}
		catch (ExecutionException ex) {
			throw SqlErrors.failure(action, Objects.requireNonNull(ex.getCause()));
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new SluiceException("Interrupted while waiting to " + action, ex);
		}
	}

	/** Runs a task between the calls, again and again, until the thread ends. */
	void repeat(Duration interval, Runnable task) {
		@SuppressWarnings("unused") // The task deals with its own failures.
		Future<?> repeating = this.executor.scheduleWithFixedDelay(task, interval.toNanos(), interval.toNanos(),
				TimeUnit.NANOSECONDS);
	}

	/**
	 * Ends the thread.
	 * @param lastCall runs on the thread after any call that is still running
	 * @param unblock runs on the caller's thread if that call does not end by itself
	 */
	void close(Runnable lastCall, Runnable unblock) {
		this.executor.execute(lastCall);
		this.executor.shutdown();
		Thread running = Objects.requireNonNull(this.thread);
		Interrupts.despiteInterrupt(() -> {
			try {
				if (!endsSoon(running)) {
					unblock.run();
				}
				if (!endsSoon(running)) {
					running.interrupt();
				}
				if (!endsSoon(running)) {
					logger.warn(
							"Thread {} ignores its interrupt. Its transaction will be rolled back when its call returns.",
							running.getName());
				}
			}
			catch (InterruptedException ex) {
				unblock.run();
				Thread.currentThread().interrupt();
			}
		});
	}

	private static boolean endsSoon(Thread thread) throws InterruptedException {
		TimeUnit.NANOSECONDS.timedJoin(thread, GRACE.toNanos());
		return !thread.isAlive();
	}

}
