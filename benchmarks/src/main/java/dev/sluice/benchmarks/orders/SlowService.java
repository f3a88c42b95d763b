package dev.sluice.benchmarks.orders;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.benchmarks.harness.Trial;

/**
 * Stands for a remote service that answers in 5 ms, however many call it. It notes the
 * order in which each customer's calls end.
 */
public final class SlowService implements AutoCloseable {

	public static final int MILLIS = 5;

	/** How long every contender waits before it repeats a failed call. */
	public static final Duration RETRY_DELAY = Duration.ofMillis(10);

	/** A prime, so that the failures fall on all keys alike. */
	private static final int FAILING_EVERY = 101;

	private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

	private final Trial trial;

	private final CountDownLatch calls;

	private final @Nullable Supplier<RuntimeException> failure;

	private final Set<Long> failed = ConcurrentHashMap.newKeySet();

	/** Makes a service that never fails. */
	public SlowService(Trial trial) {
		this(trial, null);
	}

	/**
	 * @param failure what the first call for about one order in a hundred throws, if any
	 * call fails
	 */
	public SlowService(Trial trial, @Nullable Supplier<RuntimeException> failure) {
		this.failure = failure;
		this.trial = trial;
		this.calls = new CountDownLatch((int) trial.job().records());
	}

	public Order call(Order order) {
		try {
			Thread.sleep(MILLIS);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new IllegalStateException(ex);
		}
		return answer(order);
	}

	public CompletableFuture<Order> callAsync(Order order) {
		return CompletableFuture.supplyAsync(() -> answer(order), this::later);
	}

	@SuppressWarnings("FutureReturnValueIgnored") // The task completes a future itself.
	private void later(Runnable task) {
		this.timer.schedule(task, MILLIS, TimeUnit.MILLISECONDS);
	}

	private Order answer(Order order) {
		if (this.failure != null && order.id() % FAILING_EVERY == 0 && this.failed.add(order.id())) {
			throw this.failure.get();
		}
		this.trial.received(order.customer(), String.valueOf(order.id()));
		this.calls.countDown();
		return order;
	}

	public void awaitLastCall() throws InterruptedException {
		this.calls.await();
	}

	@Override
	public void close() {
		this.timer.shutdownNow();
	}

}
