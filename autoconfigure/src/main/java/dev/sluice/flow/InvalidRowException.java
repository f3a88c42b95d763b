package dev.sluice.flow;

import org.jspecify.annotations.Nullable;

/**
 * Refuses a row for good: it is not retried. Sluice quotes this message in its errors and
 * logs, so keep data out of it. Of any other exception they give no message.
 */
public class InvalidRowException extends RuntimeException {

	public InvalidRowException(String message) {
		super(message);
	}

	public InvalidRowException(@Nullable String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
