package dev.sluice.kafka;

import dev.sluice.flow.ConnectionLostException;
import org.jspecify.annotations.Nullable;

/**
 * The brokers stopped answering while the run was at work.
 */
public class BrokerLostException extends ConnectionLostException {

	public BrokerLostException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
