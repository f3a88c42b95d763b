package dev.sluice.flow;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

import dev.sluice.internal.Require;

/**
 * Where rows go. A destination is a description: each run opens it anew. To write your
 * own, implement {@code dev.sluice.flow.spi.DestinationConnector}.
 *
 * @param <T> the type of the rows
 */
public interface Destination<T> {

	/**
	 * Refuses a caller that would block the run that it waits for, such as one that holds
	 * a transaction on this destination's database. The engine calls this on the caller's
	 * thread, before the run starts.
	 * @throws SluiceException if the run must not start
	 */
	default void checkCaller() {
	}

	/**
	 * Gives the runtime of the application that made this destination.
	 * @return the runtime, or {@code null} if it belongs to none
	 */
	default @Nullable SluiceRuntime runtime() {
		return null;
	}

	/**
	 * Calls {@link #ofBatches(int, Duration, BatchSink)} with 1,000 rows and one second.
	 * @param <T> the type of the rows
	 * @param sink takes the rows
	 * @return the destination
	 */
	static <T> Destination<T> ofBatches(BatchSink<T> sink) {
		return ofBatches(1000, Duration.ofSeconds(1), sink);
	}

	/**
	 * Hands rows to your own code, in order and one call at a time. A batch is smaller
	 * when its time is up, the input ends or the run's buffer is full.
	 * @param <T> the type of the rows
	 * @param size the most rows in a batch
	 * @param maxWait how long a row waits for its batch to fill
	 * @param sink takes the rows
	 * @return the destination
	 */
	static <T> Destination<T> ofBatches(int size, Duration maxWait, BatchSink<T> sink) {
		return new Plan.Sink<>(Require.positive(size, "size"), Require.positive(maxWait, "maxWait"), sink);
	}

	/**
	 * Takes rows and counts them as filtered.
	 * @param <T> the type of the rows
	 * @return the destination
	 */
	static <T> Destination<T> discard() {
		return new Plan.Discard<>();
	}

}
