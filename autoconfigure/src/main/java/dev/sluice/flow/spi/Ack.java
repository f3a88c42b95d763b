package dev.sluice.flow.spi;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.GivenUp;

/**
 * Takes the outcome of writing one row. No method blocks.
 */
public interface Ack {

	void written();

	/**
	 * The output is done, but some of its rows changed nothing, as when an update matches
	 * no row. They are counted as skipped.
	 * @param rows how many
	 */
	default void skipped(int rows) {
		written();
	}

	/**
	 * The destination refuses this row, and would take others.
	 * @param cause why
	 * @return whether the run goes on
	 */
	boolean rejected(Throwable cause);

	/**
	 * The row was not written, through no fault of its own. The run cannot go on.
	 * @param cause what the run ends or reconnects with
	 */
	void failed(SluiceException cause);

	/**
	 * The row was not written, because the run has failed already.
	 */
	default void abandoned() {
		failed(new GivenUp());
	}

}
