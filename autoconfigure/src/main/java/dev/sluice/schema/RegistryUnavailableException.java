package dev.sluice.schema;

import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * The registry, or the cluster whose id it must be given, did not answer. The record is
 * not at fault, and the same call may succeed later.
 */
public class RegistryUnavailableException extends RetriableException {

	RegistryUnavailableException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
