package dev.sluice.flow.spi;

import dev.sluice.flow.Message;
import org.jspecify.annotations.Nullable;

/**
 * A destination, opened for one run.
 *
 * @param <T> the type of the rows
 */
@FunctionalInterface
public interface Writer<T> extends AutoCloseable {

	/**
	 * Encodes a row, and writes nothing yet: a record's rows are written only when all of
	 * them could be prepared.
	 * @param message a row or a tombstone
	 * @return what writes it, or {@code null} for a tombstone that cannot be delivered
	 */
	@Nullable Output prepare(Message<T> message);

	/**
	 * Prepares a row for a writer that must know what the steps have changed.
	 * @param message a row or a tombstone
	 * @param read the record that it came of, as it was read
	 * @return what writes it, or {@code null} for a tombstone that cannot be delivered
	 */
	default @Nullable Output prepare(Message<T> message, Message<?> read) {
		return prepare(message);
	}

	/**
	 * Says whether preparing is thread-safe.
	 * @return whether it may run in parallel without workers
	 */
	default boolean concurrent() {
		return true;
	}

	/**
	 * Starts to write all that is held back, because the engine waits for it. Never
	 * blocks.
	 */
	default void flush() {
	}

	/**
	 * Says that more rows would only wait, and burden the garbage collector meanwhile.
	 * The engine then reads no more until some are acknowledged. Never blocks.
	 * @return whether it has enough to do
	 */
	default boolean isBacklogged() {
		return false;
	}

	/**
	 * Learns that a stream has caught up, so that holding rows back only delays them.
	 * Never blocks.
	 */
	default void caughtUp() {
	}

	/**
	 * Gives the transaction that the rows are written in. Writers may share one.
	 * @return the transaction, if any
	 */
	default @Nullable Transaction transaction() {
		return null;
	}

	@Override
	default void close() {
	}

}
