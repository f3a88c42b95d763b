package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.spi.RunContext;

/**
 * The steps that finish within their call.
 */
public final class Steps {

	private Steps() {
	}

	public static <T> Step filter(Predicate<? super T> predicate) {
		return Steps.<T>onRows((row, message, item, next) -> {
			if (predicate.test(row)) {
				next.accept(message, item);
			}
			else {
				item.filtered++;
			}
		});
	}

	public static <T> Step map(Function<? super T, ? extends @Nullable Object> function) {
		return Steps.<T>onRows((row, message, item, next) -> Step.pass(message, function.apply(row), item, next));
	}

	public static <T> Step flatMap(Function<? super T, ? extends @Nullable Iterable<?>> function) {
		return Steps.<T>onRows((row, message, item, next) -> {
			Iterable<?> rows = function.apply(row);
			if (rows == null) {
				item.skipped++;
				return;
			}
			boolean none = true;
			for (Object each : rows) {
				none = false;
				Step.pass(message, each, item, next);
			}
			item.filtered += none ? 1 : 0;
		});
	}

	public static <T, R> Step mapMessage(Function<Message<T>, @Nullable Message<R>> function) {
		return onMessages(false, (next) -> (message, item) -> {
			Message<R> result = function.apply(Step.typed(message));
			if (result == null) {
				item.skipped++;
			}
			else {
				next.accept(Step.typed(result), item);
			}
		});
	}

	public static <T, R> Step through(MessageStep<T, R> step) {
		return new Step() {
			@Override Node before(Node next) { return next; }
			@Override boolean concurrent() { return step.concurrent(); }
			@Override Step open(RunContext context) { return opened(step.open(context)); }
		};
	}

	private static <T, R> Step opened(MessageStep<T, R> step) {
		return onMessages(step.concurrent(), (next) -> (message, item) -> {
			// Collected first, so that the step cannot catch what a later one throws.
			Results<R> results = new Results<>();
			step.apply(Step.typed(message), results);
			results.passOn(item, next);
		});
	}

	public static <T> Step when(Predicate<? super T> predicate) {
		return new Branch((message) -> predicate.test(Step.<T>typed(message).value()));
	}

	public static Step otherwise() {
		return new Branch(null);
	}

	private static <T> Step onRows(RowAction<T> action) {
		return new Step() {

			@Override
			Node before(Node next) {
				return (message, item) -> {
					if (message.isTombstone()) {
						next.accept(message, item);
					}
					else {
						action.apply(Step.<T>typed(message).value(), message, item, next);
					}
				};
			}

		};
	}

	private static Step onMessages(boolean concurrent, UnaryOperator<Node> wiring) {
		return new Step() {

			@Override
			Node before(Node next) {
				Node node = wiring.apply(next);
				return (message, item) -> {
					try {
						node.accept(message, item);
					}
					catch (TombstoneException ex) {
						// Its key may depend on the row, and a delete under a wrong key
						// does harm.
						item.skipped++;
					}
				};
			}

			@Override
			boolean concurrent() {
				return concurrent;
			}

		};
	}

	private interface RowAction<T> {

		void apply(T row, Message<Object> message, Item item, Node next);

	}

	private static final class Results<R> implements Consumer<Message<R>> {

		private @Nullable Message<R> first;

		private @Nullable List<Message<R>> others;

		@Override
		public void accept(Message<R> message) {
			if (this.first == null) {
				this.first = Objects.requireNonNull(message);
				return;
			}
			if (this.others == null) {
				this.others = new ArrayList<>();
			}
			this.others.add(message);
		}

		void passOn(Item item, Node next) {
			if (this.first == null) {
				item.filtered++;
				return;
			}
			next.accept(Step.typed(this.first), item);
			if (this.others != null) {
				this.others.forEach((message) -> next.accept(Step.typed(message), item));
			}
		}

	}

}
