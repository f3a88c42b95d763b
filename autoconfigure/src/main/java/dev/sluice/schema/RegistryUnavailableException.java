package dev.sluice.schema;

import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * The registry did not answer, or the Kafka cluster's id could not be fetched. The record
 * is not at fault, and the same call may succeed later.
 */
public class RegistryUnavailableException extends RetriableException {

	RegistryUnavailableException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
