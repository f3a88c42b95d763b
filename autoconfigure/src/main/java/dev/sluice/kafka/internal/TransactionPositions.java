package dev.sluice.kafka.internal;

import dev.sluice.flow.spi.PositionStore;

/**
 * A position store that writes through a transaction's producer. Only the polling thread
 * calls it.
 */
interface TransactionPositions extends PositionStore {

	/**
	 * Sends the positions that are due.
	 * @param hasRows whether the transaction is open already
	 * @param begin opens the transaction unless it is open, and is run only if there is
	 * something to send
	 */
	void send(boolean hasRows, Runnable begin);

	/** Learns that the transaction has committed what was last sent. */
	default void committed() {
	}

}
