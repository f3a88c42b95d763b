package dev.sluice.kafka;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * A source or destination reached another cluster than the one that it is pinned to.
 */
public class WrongClusterException extends SluiceException {

	public WrongClusterException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
