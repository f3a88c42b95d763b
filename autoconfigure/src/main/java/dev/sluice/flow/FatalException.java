package dev.sluice.flow;

import org.jspecify.annotations.Nullable;

/**
 * Something that the run needs cannot work, and waiting will not help. Thrown by a step,
 * it fails the run at once, whatever the error policy says. Nothing is skipped or
 * dead-lettered for it.
 */
public class FatalException extends SluiceException {

	public FatalException(String message) {
		super(message);
	}

	public FatalException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
