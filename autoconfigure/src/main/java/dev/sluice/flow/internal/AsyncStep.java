package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.StepTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A step whose result comes later. It starts the call and leaves the rest of the way with
 * the item, for a worker to take up.
 *
 * @param <T> the rows that it takes
 */
public final class AsyncStep<T> extends Step {

	/**
	 * So many calls in a row without an answer are an outage, and not so many bad
	 * records.
	 */
	private static final int OUTAGE_CALLS = 10;

	private final Function<? super T, ? extends CompletionStage<?>> function;

	private final int maxInFlight;

	private final Duration timeout;

	public AsyncStep(Function<? super T, ? extends CompletionStage<?>> function, int maxInFlight, Duration timeout) {
		this.function = function;
		this.maxInFlight = maxInFlight;
		this.timeout = timeout;
	}

	@Override
	Node before(Node next) {
		Semaphore room = new Semaphore(this.maxInFlight);
		AtomicInteger unanswered = new AtomicInteger();
		return (message, item) -> {
			if (message.isTombstone()) {
				next.accept(message, item);
				return;
			}
			CompletableFuture<@Nullable Object> call = start(Step.<T>typed(message).value(), room, unanswered);
			item.await(new Item.Continuation(call, () -> pass(message, resultOf(call, unanswered), item, next)));
		};
	}

	@SuppressWarnings("FutureReturnValueIgnored") // Every outcome ends up in the returned
													// future.
	private CompletableFuture<@Nullable Object> start(T row, Semaphore room, AtomicInteger unanswered) {
		try {
			room.acquire();
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new SluiceException("The run has ended", ex);
		}
		// Our own future, so that a timeout never completes the user's.
		CompletableFuture<@Nullable Object> call = new CompletableFuture<>();
		call.whenComplete((result, failure) -> room.release());
		unanswered.incrementAndGet();
		try {
			this.function.apply(row).whenComplete((result, failure) -> {
				unanswered.set(0);
				if (failure != null) {
					call.completeExceptionally(failure);
				}
				else {
					call.complete(result);
				}
			});
		}
		catch (RuntimeException ex) {
			call.completeExceptionally(ex);
		}
		return call.completeOnTimeout(Late.INSTANCE, this.timeout.toNanos(), TimeUnit.NANOSECONDS);
	}

	private @Nullable Object resultOf(CompletableFuture<@Nullable Object> call, AtomicInteger unanswered) {
		Object result = call.join();
		if (result == Late.INSTANCE && unanswered.get() >= OUTAGE_CALLS) {
			throw new OutageException(
					"The asynchronous step timed out, and none of its last " + OUTAGE_CALLS + " calls was answered");
		}
		if (result == Late.INSTANCE) {
			throw new StepTimeoutException("The asynchronous step timed out after " + this.timeout.toMillis() + " ms");
		}
		return result;
	}

	private enum Late {

		INSTANCE

	}

}
