package dev.sluice.flow.spi;

/**
 * The life cycle that readers, steps, writers and transactions share. The run's own
 * thread calls these methods, one at a time, and each does nothing by default.
 * <p>
 * A checkpoint goes in this order: steps and then writers are {@link #flush flushed} if
 * the engine waits for them, everyone is {@link #prepare prepared}, the transactions
 * {@link #commit commit}, the one that holds the positions last, and then the writers,
 * the steps and at the end the reader hear of the commit.
 */
public interface Participant extends AutoCloseable {

	/**
	 * Starts to pass on all that is held back, because the engine waits for it. This must
	 * not wait for the result.
	 */
	default void flush() {
	}

	/**
	 * Does the part of a commit that may fail. If anyone throws, nothing is committed. A
	 * writer that acknowledges rows before they are durable makes them durable here.
	 * @param checkpoint what is about to be committed
	 */
	default void prepare(Checkpoint checkpoint) {
	}

	/**
	 * Commits a transaction, or tells another participant that all rows up to the
	 * checkpoint are committed. A crash may keep this call from a participant whose turn
	 * comes after the positions were stored.
	 * @param checkpoint what is committed
	 */
	default void commit(Checkpoint checkpoint) {
	}

	/**
	 * Undoes what was done since the last commit. Only {@link #close()} follows.
	 */
	default void abort() {
	}

	/**
	 * Forgets what it knows of the source's partitions, which may now go to another
	 * instance. All that could be committed has been.
	 */
	default void revoke() {
	}

	/**
	 * Frees all that was opened. What is not committed must stay so.
	 */
	@Override
	default void close() {
	}

}
