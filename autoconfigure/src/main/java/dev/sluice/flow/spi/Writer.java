package dev.sluice.flow.spi;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;

/**
 * A destination, opened for one session.
 *
 * @param <T> the type of the rows
 */
@FunctionalInterface
public interface Writer<T> extends Participant {

	/**
	 * Encodes a row, and writes nothing yet: a record's rows are written only when all of
	 * them could be encoded.
	 * @param message a row or a tombstone
	 * @return what writes it, or {@code null} for a tombstone that cannot be delivered
	 * @throws RowRefusedException if the destination cannot take this row
	 */
	@Nullable Output encode(Message<T> message);

	/**
	 * Encodes a row for a writer that must know what the steps have changed.
	 * @param message a row or a tombstone
	 * @param read the record that it came of, as it was read
	 * @return what writes it, or {@code null} for a tombstone that cannot be delivered
	 */
	default @Nullable Output encode(Message<T> message, Message<?> read) {
		return encode(message);
	}

	/**
	 * Says whether encoding is thread-safe.
	 * @return whether it may run in parallel without workers; by default true
	 */
	default boolean concurrent() {
		return true;
	}

	/**
	 * Says that more rows would only wait in the heap. The engine then reads no more
	 * until some are acknowledged. This must not block.
	 * @return whether the writer has enough to do
	 */
	default boolean isBacklogged() {
		return false;
	}

	/**
	 * Learns that a stream has caught up, so that holding rows back only delays them. Any
	 * thread may call this, and it must not block.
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

}
