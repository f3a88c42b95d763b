package dev.sluice.flow.spi;

import java.util.List;
import java.util.OptionalLong;

import dev.sluice.flow.Message;
import org.jspecify.annotations.Nullable;

/**
 * A source, opened for one run. The polling thread alone calls it, but for
 * {@link #decode} and {@link #bytesOf}.
 *
 * @param <R> the values as read
 * @param <T> the rows that they decode to
 */
public interface Reader<R, T> extends AutoCloseable {

	/**
	 * Reads on, and waits only a moment for records.
	 * @return the next batches, perhaps none
	 */
	List<Batch<R>> poll();

	/**
	 * Stays in the group without reading. Called while the engine has no room.
	 */
	default void keepAlive() {
	}

	State state();

	/**
	 * Says how much of the buffer a record takes.
	 * @param record a record as read
	 * @return its size in bytes
	 */
	int sizeOf(Message<R> record);

	/**
	 * Turns a record into a row, or passes on a tombstone.
	 * @param record a record as read
	 * @return the message, or {@code null} for a null row
	 */
	@Nullable Message<T> decode(Message<R> record);

	/**
	 * Says whether decoding is thread-safe.
	 * @return whether it may run in parallel without workers
	 */
	boolean concurrent();

	/**
	 * Gives what a dead letter holds of a value.
	 * @param value a value as read
	 * @return its bytes
	 */
	byte[] bytesOf(R value);

	/**
	 * Gives a record as its dead letter describes it, which differs in a replay.
	 * @param record a record as read
	 * @return the record as it was first read
	 */
	default Message<R> original(Message<R> record) {
		return record;
	}

	/**
	 * Gives the group that keeps this reader's place.
	 * @return the group, or {@code null} if every run starts from the beginning
	 */
	default @Nullable Group group() {
		return null;
	}

	/**
	 * Says what is left to poll, without asking anyone.
	 * @return the offsets up to a bounded run's end, or a stream's lag; empty if unknown
	 */
	default OptionalLong unread() {
		return OptionalLong.empty();
	}

	@Override
	default void close() {
	}

	/**
	 * Whether there is more to read.
	 */
	enum State {

		READING,

		/**
		 * This member's share is read. Once that is committed, polling waits for the
		 * others.
		 */
		WAITING,

		ENDED

	}

}
