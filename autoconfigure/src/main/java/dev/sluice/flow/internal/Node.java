package dev.sluice.flow.internal;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Flow;
import dev.sluice.flow.Message;

/**
 * A step or a destination with all that follows it, wired for one session.
 */
@FunctionalInterface
interface Node {

	void accept(Message<Object> message, Attempt attempt);

	/** Passes on a step's result. A null row is counted as skipped. */
	default void acceptRow(@Nullable Object row, Message<Object> input, Attempt attempt) {
		if (row == null) {
			attempt.skipped++;
		}
		else {
			accept(input.withValue(row), attempt);
		}
	}

	/** Gives rows back the type that {@link Flow} has checked. */
	@SuppressWarnings("unchecked")
	static <T> Message<T> typed(Message<?> message) {
		return (Message<T>) message;
	}

}
