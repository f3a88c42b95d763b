package dev.sluice.flow.spi;

import dev.sluice.flow.Source;

/**
 * A source that a run can open. Extend this class to read from somewhere new. Keep it
 * immutable: all that belongs to one run goes into its {@link Reader}.
 *
 * @param <T> the type of the rows
 */
public abstract class SourceConnector<T> extends Source<T> {

	/**
	 * Opens the source for one session of a run.
	 * @param context the run
	 * @return the reader, which the engine closes
	 */
	public abstract Reader<?, T> open(ReadContext context);

	/**
	 * Says whether a run may open this source again after a lost connection or
	 * transaction. The new reader must then go on from the last commit, which
	 * {@link ReadContext#restore} tells it.
	 * @return by default true
	 */
	public boolean isResumable() {
		return true;
	}

}
