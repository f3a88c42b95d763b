package dev.sluice.kafka;

import dev.sluice.flow.ConnectionLostException;
import org.jspecify.annotations.Nullable;

/**
 * No broker answered when the run started.
 */
public class BrokerUnreachableException extends ConnectionLostException {

	public BrokerUnreachableException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

	@Override
	public boolean wasConnected() {
		return false;
	}

}
