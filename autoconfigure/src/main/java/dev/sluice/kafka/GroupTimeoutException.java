package dev.sluice.kafka;

import dev.sluice.flow.ConnectionLostException;
import org.jspecify.annotations.Nullable;

/**
 * The group did not give the run its partitions in time.
 */
public class GroupTimeoutException extends ConnectionLostException {

	public GroupTimeoutException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
