package dev.sluice.flow.spi;

import dev.sluice.flow.MessageStep;

/**
 * A step that is opened for each session, and takes part in its checkpoints.
 *
 * @param <T> the rows that it takes
 * @param <R> the rows that it gives
 */
public interface ManagedStep<T, R> extends MessageStep<T, R>, Participant {

	/**
	 * Gives the instance that one session uses, and that gets the life cycle's calls. It
	 * is called as concurrently as this one allows.
	 * @param context the run
	 * @return by default this step
	 */
	default ManagedStep<T, R> open(RunContext context) {
		return this;
	}

}
