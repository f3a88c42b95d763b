package dev.sluice.benchmarks.orders;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

import dev.sluice.benchmarks.harness.Trial;

/**
 * Stands for a remote service that answers in 5 ms, however many call it. It notes the
 * order in which each customer's calls end.
 */
public final class SlowService implements AutoCloseable {

	public static final int MILLIS = 5;

	private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

	private final Trial trial;

	private final CountDownLatch calls;

	public SlowService(Trial trial) {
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
