package dev.sluice.flow.spi;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * A reader cannot commit now, but can after its next {@link Reader#keepAlive()}, as
 * during a rebalance. The engine tries again.
 */
public final class CommitDeferredException extends SluiceException {

	public CommitDeferredException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
