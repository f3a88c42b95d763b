package dev.sluice.flow;

import org.jspecify.annotations.Nullable;

/**
 * The run lost its broker, its database, its place in the group or its transaction. A
 * bounded run throws this. A stream connects again and goes on from its last commit.
 */
public class ConnectionLostException extends OutageException {

	public ConnectionLostException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

	/**
	 * Tells an outage from what may be a wrong address, which fails a starting stream.
	 * @return whether the other side had answered before
	 */
	public boolean wasConnected() {
		return true;
	}

}
