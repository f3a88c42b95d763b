package dev.sluice.flow;

import org.jspecify.annotations.Nullable;

/**
 * Something that the run needs is down, and no record is at fault. Thrown by a step, a
 * serde or a sink, it has the call retried: in a bounded run until the network's outage
 * timeout, and in a stream for as long as it takes. Nothing is skipped or dead-lettered
 * for it.
 */
public class OutageException extends SluiceException {

	public OutageException(String message) {
		super(message);
	}

	public OutageException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
