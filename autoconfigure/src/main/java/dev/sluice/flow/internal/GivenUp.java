package dev.sluice.flow.internal;

import dev.sluice.flow.SluiceException;

/**
 * Work was left unfinished because its session is ending, which is no failure.
 */
public final class GivenUp extends SluiceException {

	public GivenUp() {
		super("The run is ending");
	}

}
