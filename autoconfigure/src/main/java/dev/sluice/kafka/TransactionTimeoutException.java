package dev.sluice.kafka;

import dev.sluice.flow.ConnectionLostException;
import org.jspecify.annotations.Nullable;

/**
 * A transaction stayed open for longer than its timeout, and the broker aborted it.
 */
public class TransactionTimeoutException extends ConnectionLostException {

	public TransactionTimeoutException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
