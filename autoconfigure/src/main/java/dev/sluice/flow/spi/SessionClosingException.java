package dev.sluice.flow.spi;

import dev.sluice.flow.SluiceException;

/**
 * Work was left unfinished because its session is ending. That is no failure of the run.
 */
public final class SessionClosingException extends SluiceException {

	public SessionClosingException() {
		super("The run is ending");
	}

}
