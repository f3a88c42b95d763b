package dev.sluice.flow.internal;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Flow;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.RunContext;

/**
 * A step as a flow describes it.
 */
public abstract class Step {

	abstract Node before(Node next);

	Step open(RunContext context) {
		return this;
	}

	/** Whether it may run for any records at once, without workers. */
	boolean concurrent() {
		return false;
	}

	/** The one place where rows get back the type that {@link Flow} has checked. */
	@SuppressWarnings("unchecked")
	static <T> Message<T> typed(Message<?> message) {
		return (Message<T>) message;
	}

	static void pass(Message<Object> message, @Nullable Object row, Item item, Node next) {
		if (row == null) {
			item.skipped++;
		}
		else {
			next.accept(message.withValue(row), item);
		}
	}

}
