package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Plan.Link;
import dev.sluice.flow.Plan.Step;
import dev.sluice.internal.Require;

/**
 * The rows of a source after any number of steps. Immutable: each method gives a new
 * flow, and nothing is read until a {@link Network} runs. Tombstones bypass every step
 * that takes rows.
 *
 * @param <T> the type of the rows
 */
public class Flow<T> {

	private final @Nullable Flow<?> parent;

	private final @Nullable Step step;

	Flow(@Nullable Flow<?> parent, @Nullable Step step) {
		this.parent = parent;
		this.step = step;
	}

	/**
	 * Keeps the rows that match, and counts the others as filtered.
	 * @param predicate which rows go on
	 * @return the rows that match
	 */
	public final Flow<T> filter(Predicate<? super T> predicate) {
		return then(new Step.Filter<T>(predicate));
	}

	/**
	 * Replaces each row, and keeps its key and headers.
	 * @param <R> the new type
	 * @param function gives the new row; {@code null} is counted as skipped
	 * @return the new rows
	 */
	public final <R> Flow<R> map(Function<? super T, ? extends @Nullable R> function) {
		return then(new Step.MapRow<T>(function));
	}

	/**
	 * Replaces each row by any number of rows, each with its key and headers.
	 * @param <R> the new type
	 * @param function gives the new rows
	 * @return the new rows
	 */
	public final <R> Flow<R> flatMap(
			Function<? super T, ? extends @Nullable Iterable<? extends @Nullable R>> function) {
		return then(new Step.FlatMap<T>(function));
	}

	/**
	 * Replaces each message, to read or set its key and headers. The function sees
	 * tombstones too; see {@link Message#value()}.
	 * @param <R> the new type
	 * @param function gives the new message; {@code null} is counted as skipped
	 * @return the new rows
	 */
	public final <R> Flow<R> mapMessage(Function<Message<T>, @Nullable Message<R>> function) {
		return then(new Step.MapMessage<>(function));
	}

	/**
	 * Calls {@link #mapAsync(Function, int, Duration)} with 1,024 calls in flight and a
	 * timeout of 30 seconds.
	 * @param <R> the new type
	 * @param function starts the call
	 * @return the new rows
	 */
	public final <R> Flow<R> mapAsync(Function<? super T, ? extends CompletionStage<? extends @Nullable R>> function) {
		return mapAsync(function, 1024, Duration.ofSeconds(30));
	}

	/**
	 * Replaces each row by the result of a call that completes later. The network's
	 * {@link Ordering} holds: by default a record waits for the one before it with its
	 * key, and for no other.
	 * @param <R> the new type
	 * @param function starts the call, and does not block
	 * @param maxInFlight the most calls that are open at once
	 * @param timeout a call that takes longer has failed. That makes a bad record if
	 * other calls are answered, and an outage if none is.
	 * @return the new rows
	 */
	public final <R> Flow<R> mapAsync(Function<? super T, ? extends CompletionStage<? extends @Nullable R>> function,
			int maxInFlight, Duration timeout) {
		return then(new Step.MapAsync<T>(function, Require.positive(maxInFlight, "maxInFlight"),
				Require.positive(timeout, "timeout")));
	}

	/**
	 * Calls {@link #mapBatch(int, Duration, Function)} with a wait of 100 milliseconds.
	 * @param <R> the new type
	 * @param size the most rows in one call
	 * @param function gives one result for each row, in their order
	 * @return the new rows
	 */
	public final <R> Flow<R> mapBatch(int size,
			Function<? super List<T>, ? extends List<? extends @Nullable R>> function) {
		return mapBatch(size, Duration.ofMillis(100), function);
	}

	/**
	 * Replaces many rows with one call, and keeps their keys, headers and order. A call
	 * may have many rows of one key. With workers, calls that share no key run at once.
	 * <p>
	 * After a call has failed, the function is called with parts of its rows, until a bad
	 * record stands alone. So calling it twice for a row must do no harm.
	 * @param <R> the new type
	 * @param size the most rows in one call
	 * @param maxWait how long a stream that has caught up waits for more rows
	 * @param function gives one result for each row, in their order; {@code null} is
	 * counted as skipped
	 * @return the new rows
	 */
	public final <R> Flow<R> mapBatch(int size, Duration maxWait,
			Function<? super List<T>, ? extends List<? extends @Nullable R>> function) {
		return through(new BatchStep<>(size, maxWait, function));
	}

	/**
	 * Limits the rate at which messages go on, tombstones too. They are evenly spaced,
	 * and no period holds more than the number, however many workers and runs share this
	 * step. Waiting costs neither the place in the group nor a transaction.
	 * @param records the most that go on in one period
	 * @param period the period, of up to a year
	 * @return the same rows
	 */
	public final Flow<T> throttle(long records, Duration period) {
		return through(new Throttle<>(records, period));
	}

	public final <R> Flow<R> through(MessageStep<T, R> step) {
		return then(new Step.Through<>(step));
	}

	/**
	 * Starts a branch for the rows that match. A row takes every branch that it matches.
	 * Unlike with {@link #filter}, a row that takes none is a bad record.
	 * @param predicate which rows take the branch
	 * @return the branch, to be joined with the others by {@link Network#and}
	 */
	public final Flow<T> when(Predicate<? super T> predicate) {
		return then(new Step.When<T>(predicate));
	}

	/**
	 * Starts a branch for the rows that match no {@link #when} of this flow.
	 * @return the branch
	 */
	public final Flow<T> otherwise() {
		return then(new Step.Otherwise());
	}

	/**
	 * Sends every row to a destination.
	 * @param destination where the rows go
	 * @return a network that can run, or take further links from this flow
	 */
	public final Links<T> linkTo(Destination<? super T> destination) {
		return new Links<>(this, networkTo(destination));
	}

	/**
	 * Sends the rows that match to a destination, as {@link #when} does.
	 * @param destination where the rows go
	 * @param predicate which rows go there
	 * @return a network that can run, or take further links from this flow
	 */
	public final Links<T> linkTo(Destination<? super T> destination, Predicate<? super T> predicate) {
		return new Links<>(this, when(predicate).networkTo(destination));
	}

	private Network networkTo(Destination<? super T> destination) {
		Deque<Step> path = new ArrayDeque<>();
		Flow<?> flow = this;
		while (flow.parent != null) {
			path.addFirst(Objects.requireNonNull(flow.step));
			flow = flow.parent;
		}
		return new Network((Source<?>) flow,
				List.of(new Link(List.copyOf(path), Objects.requireNonNull(destination, "destination"))), List.of());
	}

	private <R> Flow<R> then(Step next) {
		return new Flow<>(this, next);
	}

}
