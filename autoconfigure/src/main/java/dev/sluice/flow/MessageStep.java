package dev.sluice.flow;

import java.util.function.Consumer;

/**
 * The most general step: it sees each message, tombstones too, and passes on any number.
 *
 * @param <T> the rows that it takes
 * @param <R> the rows that it gives
 */
@FunctionalInterface
public interface MessageStep<T, R> {

	/**
	 * Handles one message. If it throws, nothing that came of the record is written.
	 * @param message the message
	 * @param next takes the results, during this call and on this thread; a message that
	 * has none counts as filtered
	 */
	void apply(Message<T> message, Consumer<Message<R>> next);

	/**
	 * Says that the step is thread-safe, quick and free of side effects. A network of
	 * such steps runs in parallel even without workers, and still writes in order.
	 * @return whether the engine may call it for any records at once
	 */
	default boolean concurrent() {
		return false;
	}

}
