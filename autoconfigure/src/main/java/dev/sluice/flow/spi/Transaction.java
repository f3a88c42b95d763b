package dev.sluice.flow.spi;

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
