package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.internal.Require;

/**
 * The step of {@link Flow#mapBatch}. Applications do not need it.
 *
 * @param <T> the rows that it takes
 * @param <R> the rows that it gives
 */
public final class BatchStep<T, R> implements MessageStep<T, R> {

	private static final Duration LONGEST_WAIT = Duration.ofDays(1);

	private final int size;

	private final Duration maxWait;

	private final Function<? super List<T>, ? extends List<? extends @Nullable R>> function;

	BatchStep(int size, Duration maxWait, Function<? super List<T>, ? extends List<? extends @Nullable R>> function) {
		if (maxWait.isNegative() || maxWait.compareTo(LONGEST_WAIT) > 0) {
			throw new IllegalArgumentException("maxWait must be between zero and a day, but is " + maxWait);
		}
		this.size = Require.positive(size, "size");
		this.maxWait = maxWait;
		this.function = Objects.requireNonNull(function, "function");
	}

	public int size() {
		return this.size;
	}

	public Duration maxWait() {
		return this.maxWait;
	}

	/**
	 * Calls the function.
	 * @param rows the rows, in a list that the function may change
	 * @return one result for each row
	 * @throws FatalException if the function gives another number of results
	 */
	public List<@Nullable R> call(List<T> rows) {
		int expected = rows.size();
		List<? extends @Nullable R> results = this.function.apply(rows);
		if (results == null || results.size() != expected) {
			throw new FatalException("The function of mapBatch returned "
					+ ((results != null) ? results.size() + " results" : "null") + " for " + expected
					+ " rows. Return one result for each row, in their order, and null to skip a row.");
		}
		return new ArrayList<>(results);
	}

	/**
	 * Handles one message on its own, for a caller other than the engine.
	 */
	@Override
	public void apply(Message<T> message, Consumer<Message<R>> next) {
		if (message.isTombstone()) {
			next.accept(message.asTombstone());
			return;
		}
		R result = call(new ArrayList<>(List.of(message.value()))).get(0);
		if (result != null) {
			next.accept(message.withValue(result));
		}
	}

}
