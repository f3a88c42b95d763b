package dev.sluice.flow.internal;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.Plan.Step;
import dev.sluice.flow.spi.RowSizes;
import dev.sluice.internal.TombstoneException;

/**
 * The nodes of the steps that finish within their call. Each tells the {@link Attempt}
 * when it calls the user's code and when that has returned.
 */
final class StepNodes {

	private StepNodes() {
	}

	static <T> Node filter(Step.Filter<T> step, int site, Node next) {
		return (message, attempt) -> {
			if (message.isTombstone() || test(step.predicate(), site, message, attempt)) {
				next.accept(message, attempt);
			}
			else {
				attempt.filtered++;
			}
		};
	}

	static <T> boolean test(Predicate<? super T> predicate, int site, Message<Object> message, Attempt attempt) {
		attempt.enter(site);
		boolean matches = predicate.test(Node.<T>typed(message).value());
		attempt.pass(site);
		return matches;
	}

	static <T> Node map(Step.MapRow<T> step, int site, Node next) {
		return (message, attempt) -> {
			if (message.isTombstone()) {
				next.accept(message, attempt);
				return;
			}
			attempt.enter(site);
			Object row = step.function().apply(Node.<T>typed(message).value());
			attempt.pass(site);
			next.acceptRow(row, message, attempt);
		};
	}

	static <T> Node flatMap(Step.FlatMap<T> step, int site, Node next) {
		return (message, attempt) -> {
			if (message.isTombstone()) {
				next.accept(message, attempt);
				return;
			}
			attempt.enter(site);
			Iterable<?> rows = step.function().apply(Node.<T>typed(message).value());
			boolean none = true;
			for (Object row : (rows != null) ? rows : Collections.singleton(null)) {
				none = false;
				next.acceptRow(row, message, attempt);
				// A lazy iterator is the user's code too.
				attempt.enter(site);
			}
			attempt.pass(site);
			attempt.filtered += none ? 1 : 0;
		};
	}

	static <T, R> Node mapMessage(Step.MapMessage<T, R> step, MessageSites sites, Node next) {
		return skippingUnreadTombstones((message, attempt) -> {
			attempt.enter(sites.of(message));
			Message<R> result = step.function().apply(Node.typed(message));
			attempt.pass(sites.of(message));
			if (result == null) {
				attempt.skipped++;
			}
			else {
				next.accept(Node.typed(result), attempt);
			}
		});
	}

	static <T, R> Node through(MessageStep<T, R> step, MessageSites sites, Node next) {
		return skippingUnreadTombstones((message, attempt) -> {
			// They are collected first, so that the step cannot catch what a later one
			// throws.
			Results<R> results = new Results<>(attempt);
			attempt.enter(sites.of(message));
			step.apply(Node.typed(message), results);
			attempt.pass(sites.of(message));
			results.passOn(next);
		});
	}

	// The tombstone's key may depend on the row, and a delete under a wrong key does
	// harm.
	static Node skippingUnreadTombstones(Node node) {
		return (message, attempt) -> {
			try {
				node.accept(message, attempt);
			}
			catch (TombstoneException ex) {
				attempt.skipped++;
			}
		};
	}

	/**
	 * The two sites of code that also sees tombstones. It mostly passes them straight on,
	 * which says nothing about what it does for rows.
	 */
	record MessageSites(int rows, int tombstones) {

		int of(Message<?> message) {
			return message.isTombstone() ? this.tombstones : this.rows;
		}

	}

	/** The results of one message. Most steps give exactly one. */
	static final class Results<R> implements Consumer<Message<R>> {

		private final Attempt attempt;

		private @Nullable Message<R> first;

		private @Nullable Deque<Message<R>> others;

		private long bytes;

		Results(Attempt attempt) {
			this.attempt = attempt;
		}

		@Override
		public void accept(Message<R> message) {
			if (this.first == null) {
				this.first = Objects.requireNonNull(message);
				return;
			}
			if (this.others == null) {
				this.others = new ArrayDeque<>();
			}
			long before = this.attempt.bytes;
			this.attempt.countRow(RowSizes.of(message));
			this.bytes += this.attempt.bytes - before;
			this.others.add(message);
		}

		void passOn(Node next) {
			if (this.first == null) {
				this.attempt.filtered++;
				return;
			}
			// Each is counted again by whoever holds it next.
			this.attempt.bytes -= this.bytes;
			next.accept(Node.typed(this.first), this.attempt);
			while (this.others != null && !this.others.isEmpty()) {
				next.accept(Node.typed(this.others.remove()), this.attempt);
			}
		}

	}

}
