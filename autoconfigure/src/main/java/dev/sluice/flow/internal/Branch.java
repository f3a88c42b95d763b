package dev.sluice.flow.internal;

import java.util.function.Predicate;

import dev.sluice.flow.Message;
import org.jspecify.annotations.Nullable;

/**
 * The start of a branch. The {@link Router} decides who takes it, because that depends on
 * the other branches.
 */
final class Branch extends Step {

	/** Which rows take it, or {@code null} for those that take no other. */
	final @Nullable Predicate<Message<Object>> condition;

	Branch(@Nullable Predicate<Message<Object>> condition) {
		this.condition = condition;
	}

	@Override
	Node before(Node next) {
		return next;
	}

	@Override
	boolean concurrent() {
		return this.condition == null;
	}

}
