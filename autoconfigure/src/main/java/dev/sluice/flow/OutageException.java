package dev.sluice.flow;

import org.jspecify.annotations.Nullable;

/**
 * Something that the run needs is down, and no record is at fault. Thrown by a step, a
 * serde or a sink, it has the call retried until the network's outage timeout; then the
 * run fails. Nothing is skipped or dead-lettered for it.
 */
public class OutageException extends SluiceException {

	public OutageException(String message) {
		super(message);
	}

	public OutageException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
