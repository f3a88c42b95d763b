package dev.sluice.kafka;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * A topic that a run needs does not exist.
 */
public class MissingTopicException extends SluiceException {

	public MissingTopicException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
