package dev.sluice.flow.spi;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

import dev.sluice.flow.Message;
import dev.sluice.flow.Ordering;

/**
 * A step that holds messages back to handle several together. No checkpoint passes a
 * message that is held. The network's {@link Ordering} applies, so the step holds at most
 * one record of a key at a time.
 * <p>
 * The engine calls {@link #flush()} at each checkpoint, and whenever it can make no
 * progress without the held messages. That call may overlap with {@link #hold}.
 *
 * @param <T> the rows that it takes
 * @param <R> the rows that it gives
 */
public interface HoldingStep<T, R> extends ManagedStep<T, R> {

	/**
	 * Takes a message, which may be a tombstone.
	 * @param message the message
	 * @return completes with its results, on any thread, at the latest as a result of the
	 * next flush. A failure is treated like a step that throws.
	 */
	CompletionStage<List<Message<R>>> hold(Message<T> message);

	/**
	 * Handles one message on its own, for a caller other than the engine.
	 */
	@Override
	default void apply(Message<T> message, Consumer<Message<R>> next) {
		CompletionStage<List<Message<R>>> results = hold(message);
		flush();
		results.toCompletableFuture().join().forEach(next);
	}

}
