package dev.sluice.flow.spi;

import java.util.List;
import java.util.OptionalLong;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * A source, opened for one session. The run's own thread calls it, except for
 * {@link #decode}, {@link #original} and {@link #bytesOf}.
 * <p>
 * The reader numbers each partition's records with rising offsets, in their
 * {@link Origin}. The engine finds out up to which offset all are finished, and asks for
 * the {@link #positionAt position} there. A reader that has its own place for positions
 * writes them in {@link #commit}. Offsets may start lower again once all records are
 * committed, as long as no record has the offset that was committed last.
 *
 * @param <R> the values as read
 * @param <T> the rows that they decode to
 */
public interface Reader<R, T> extends Participant {

	/**
	 * Reads on, and waits no more than a moment for records. Call
	 * {@link ReadContext#restore} here before you first read a partition.
	 * @return the next batches, perhaps none
	 */
	List<Batch<R>> poll();

	State state();

	/**
	 * Turns a record into a row, or passes on a tombstone.
	 * @param record a record as read
	 * @return the message, or {@code null} for a null row
	 */
	@Nullable Message<T> decode(Message<R> record);

	/**
	 * Gives what a dead letter holds of a value.
	 * @param value a value as read
	 * @return its bytes
	 */
	byte[] bytesOf(R value);

	/**
	 * Describes a place in a partition so that a later reader can go on there.
	 * @param partition a partition that this reader has polled
	 * @param offset the offset of a record that it has polled, or a batch's next offset
	 * @return the position from which that offset is the first to be read
	 */
	Position positionAt(Partition partition, long offset);

	/**
	 * Names the kind of this reader's positions, for a store that keeps that kind in a
	 * form of its own, as a database does with Kafka's offsets.
	 * @return the {@link Position#kind() kind}; by default {@code null}, and the
	 * positions are stored as text
	 */
	default @Nullable String positionKind() {
		return null;
	}

	/**
	 * Describes the beginning of a partition that is being restored. A store can tell
	 * from it what kind of position to expect, and whether a stored one is for the same
	 * input.
	 * @param partition the partition
	 * @return the position, or {@code null} if the reader checks stored ones itself
	 */
	default @Nullable Position beginningOf(Partition partition) {
		return null;
	}

	/**
	 * Names the positions where a destination stores them.
	 * @return the group id, or {@code null} if every run starts from the beginning
	 */
	default @Nullable String groupId() {
		return null;
	}

	/**
	 * Says whether several instances run this source, and agree among themselves which
	 * one reads. Destinations then fence the others only when this one calls
	 * {@link ReadContext#restore}, and a fenced stream opens a new session.
	 * @return by default false: a newer run takes over at once, and the older one fails
	 */
	default boolean standsBy() {
		return false;
	}

	/**
	 * Says how much of the buffer a record takes.
	 * @param record a record as read
	 * @return its size in bytes; by default an estimate
	 */
	default long sizeOf(Message<R> record) {
		return RowSizes.of(record);
	}

	/**
	 * Says whether decoding is thread-safe.
	 * @return whether it may run in parallel without workers; by default false
	 */
	default boolean concurrent() {
		return false;
	}

	/**
	 * Keeps the connection or group membership alive. The engine calls this in place of
	 * {@link #poll()} while it has no room for records.
	 */
	default void keepAlive() {
	}

	/**
	 * Gives a record as its dead letter describes it, which differs in a replay.
	 * @param record a record as read
	 * @return the record as it was first read
	 */
	default Message<R> original(Message<R> record) {
		return record;
	}

	/**
	 * Says what is left to poll, without asking a server.
	 * @return the records up to a bounded run's end, or a stream's lag; empty if unknown
	 */
	default OptionalLong unread() {
		return OptionalLong.empty();
	}

	/**
	 * Asks what the whole group has still to read, whatever this run's limit is.
	 * @return the records after the committed positions
	 */
	default long remaining() {
		return 0;
	}

	/**
	 * Takes the place of {@link #commit} in a dry run. A reader may forget what it keeps
	 * for these records, and must store nothing.
	 * @param checkpoint what a real run would have committed
	 */
	default void dryCommit(Checkpoint checkpoint) {
	}

	/**
	 * Lists the letters that this reader would replay. The engine calls this in place of
	 * {@link #poll()}, in a dry run of a source's dead letters.
	 * @param limit how many at most
	 * @return the letters, which stay usable after the reader is closed
	 */
	default List<DeadLetter> pendingLetters(int limit) {
		throw new SluiceException("This kind of source cannot list its dead letters.");
	}

	/**
	 * Whether there is more to read.
	 */
	enum State {

		READING,

		/**
		 * This instance has read its share. Once that is committed, the engine polls
		 * again, so that the reader can wait for the other instances.
		 */
		WAITING,

		ENDED

	}

}
