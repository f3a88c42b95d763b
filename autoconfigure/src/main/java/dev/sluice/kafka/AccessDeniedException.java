package dev.sluice.kafka;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * The client may not use a topic, a group or a transactional id.
 */
public class AccessDeniedException extends SluiceException {

	public AccessDeniedException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
