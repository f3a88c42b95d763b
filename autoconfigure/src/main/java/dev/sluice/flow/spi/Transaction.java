package dev.sluice.flow.spi;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * A destination's transactions, one after the other. Each begins with its first write.
 * The engine commits only when every row has been acknowledged and no other is on its
 * way. It commits at intervals even if nothing was written, and it leaves closing to the
 * writer that made the transaction.
 */
public interface Transaction extends Participant {

	/**
	 * Gives the store that commits with the rows.
	 * @return the store, or {@code null} if this source's positions cannot be kept here
	 */
	default @Nullable PositionStore positions() {
		return null;
	}

	/**
	 * Bounds a transaction.
	 * @return the most source records in one; by default there is no bound
	 */
	default long batchSize() {
		return Long.MAX_VALUE;
	}

	/**
	 * Keeps a stream's transaction open for longer than the network's commit interval,
	 * for a destination to which each commit is costly. It counts only if all of the
	 * run's transactions give one.
	 * @return how long a transaction that has records stays open; by default
	 * {@code null}, which leaves that to the engine
	 */
	default @Nullable Duration maxAge() {
		return null;
	}

	/**
	 * Asks for a commit. The records that are under way are still written before it. This
	 * must not block.
	 * @return whether the transaction is large enough
	 */
	default boolean isFull() {
		return false;
	}

	/**
	 * Learns that the reader has been given partitions, before their positions are
	 * loaded. This is the time to abort what a dead instance has left open.
	 */
	default void recover() {
	}

	@Override
	void commit(Checkpoint checkpoint);

	/**
	 * Undoes what was written since the last commit, and refuses all later writes.
	 */
	@Override
	void abort();

}
