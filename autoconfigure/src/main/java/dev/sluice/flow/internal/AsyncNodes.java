package dev.sluice.flow.internal;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Plan.Step;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.StepTimeoutException;
import dev.sluice.flow.spi.HoldingStep;
import dev.sluice.flow.spi.RowSizes;

/**
 * The nodes of the steps whose results come later. Each starts its call, and leaves the
 * rest of the row's way with the {@link Attempt}, for a lane to take up.
 */
final class AsyncNodes {

	private static final Object TIMED_OUT = new Object();

	private AsyncNodes() {
	}

	static <T> Node mapAsync(Step.MapAsync<T> step, int site, SessionThreads threads, Node next) {
		Semaphore room = new Semaphore(step.maxInFlight());
		threads.watchCalls(() -> room.availablePermits() == step.maxInFlight());
		return (message, attempt) -> {
			if (message.isTombstone()) {
				next.accept(message, attempt);
				return;
			}
			attempt.enter(site);
			attempt.countAwaitedRow(RowSizes.of(message.value()));
			CompletableFuture<@Nullable Object> call = start(step, Node.<T>typed(message).value(), room);
			attempt.await(call, () -> {
				attempt.enter(site);
				Object row = call.join();
				if (row == TIMED_OUT) {
					throw new StepTimeoutException(
							"The asynchronous step timed out after " + step.timeout().toMillis() + " ms");
				}
				attempt.pass(site);
				next.acceptRow(row, message, attempt);
			});
		};
	}

	@SuppressWarnings("FutureReturnValueIgnored") // The result gets every outcome.
	private static <T> CompletableFuture<@Nullable Object> start(Step.MapAsync<T> step, T row, Semaphore room) {
		try {
			room.acquire();
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new SluiceException("The thread of a step was interrupted", ex);
		}
		// This is our own future, so that a timeout never completes the user's.
		CompletableFuture<@Nullable Object> call = new CompletableFuture<>();
		call.whenComplete((result, failure) -> room.release());
		try {
			step.function().apply(row).whenComplete((result, failure) -> {
				if (failure != null) {
					call.completeExceptionally(failure);
				}
				else {
					call.complete(result);
				}
			});
		}
		catch (Throwable ex) {
			call.completeExceptionally(ex);
		}
		return call.completeOnTimeout(TIMED_OUT, step.timeout().toNanos(), TimeUnit.NANOSECONDS);
	}

	static <T, R> Node hold(HoldingStep<T, R> step, StepNodes.MessageSites sites, Node next) {
		return StepNodes.skippingUnreadTombstones((message, attempt) -> {
			attempt.enter(sites.of(message));
			attempt.countAwaitedRow(RowSizes.of(message));
			CompletableFuture<List<Message<R>>> held = step.hold(Node.typed(message)).toCompletableFuture();
			attempt.await(held, () -> {
				attempt.enter(sites.of(message));
				StepNodes.Results<R> results = new StepNodes.Results<>(attempt);
				held.join().forEach(results);
				attempt.pass(sites.of(message));
				results.passOn(next);
			});
		});
	}

}
