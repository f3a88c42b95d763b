package dev.sluice.kafka;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * Another producer took over the transactional id that was configured for this run.
 */
public class TransactionFencedException extends SluiceException {

	public TransactionFencedException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
