package dev.sluice.flow;

/**
 * Follows runs. What a listener throws is logged and changes nothing.
 */
public interface RunListener {

	/**
	 * Called on the thread that starts the run, before anything is read.
	 * @param run the run
	 */
	default void started(Run run) {
	}

	/**
	 * Called about once a second, on a thread that does none of the run's work.
	 * @param run the run
	 * @param status how it stands
	 */
	default void progress(Run run, RunStatus status) {
	}

	/**
	 * Called last, however the run ended, before {@link Run#await()} returns.
	 * @param run the run
	 * @param status how it ended
	 */
	default void finished(Run run, RunStatus status) {
	}

}
