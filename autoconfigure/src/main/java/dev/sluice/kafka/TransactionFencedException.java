package dev.sluice.kafka;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * Another producer took over this run's transactional id: one that the user has set, or
 * that of a source other than Kafka, of which a newer run has started.
 */
public class TransactionFencedException extends SluiceException {

	public TransactionFencedException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
