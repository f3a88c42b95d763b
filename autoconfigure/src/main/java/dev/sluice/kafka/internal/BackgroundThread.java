package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.internal.Interrupts;

/**
 * Runs a session's blocking calls, in order, on a thread that starts with the first one.
 */
final class BackgroundThread {

	private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

	private final ExecutorService executor;

	private volatile @Nullable Thread thread;

	BackgroundThread(ThreadFactory threads) {
		this.executor = Executors.newSingleThreadExecutor((work) -> {
			Thread made = threads.newThread(work);
			this.thread = made;
			return made;
		});
	}

	/**
	 * Starts a task. Whatever it throws fails the future, and leaves the thread alive.
	 */
	<T> CompletableFuture<T> submit(Supplier<T> task) {
		try {
			return CompletableFuture.supplyAsync(task, this.executor);
		}
		catch (RejectedExecutionException ex) {
			return CompletableFuture.failedFuture(new SessionClosingException());
		}
	}

	/**
	 * Waits for the thread to end. Close the clients that its tasks use first, so that
	 * the tasks fail at once.
	 */
	void close() {
		this.executor.shutdown();
		Thread running = this.thread;
		if (running != null) {
			running.interrupt();
			Interrupts.despiteInterrupt(() -> {
				try {
					running.join(CLOSE_TIMEOUT.toMillis());
				}
				catch (InterruptedException ex) {
					Thread.currentThread().interrupt();
				}
			});
		}
	}

}
