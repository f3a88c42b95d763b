package dev.sluice.flow.spi;

import java.util.Map;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * The open transaction is lost because of some of its records. The engine aborts it,
 * opens the source and the destinations again, and goes on from the last commit. The
 * records that are named here then fall under the error policy, and none of their rows is
 * written. If the source cannot be read again, the run fails with this exception.
 */
public class RetryTransactionException extends SluiceException {

	private final transient Map<Origin, Throwable> badRecords;

	/**
	 * Asks for the transaction to be done again.
	 * @param message why, without data
	 * @param badRecords why each record was refused, by the origin that it was read with.
	 * It is empty if the destination needs another pass to find them, and has noted that
	 * in its {@link RunContext#runState run state}.
	 */
	public RetryTransactionException(String message, Map<Origin, ? extends Throwable> badRecords) {
		super(message, badRecords.values().stream().findFirst().orElse(null));
		this.badRecords = Map.copyOf(badRecords);
	}

	public Map<Origin, Throwable> badRecords() {
		return this.badRecords;
	}

}
