package dev.sluice.autoconfigure.operations;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;

/**
 * The application events of runs. They are published when and where the methods of a
 * {@link RunListener} are called, and what a listener throws does not reach the run.
 */
public sealed interface RunEvent {

	Run run();

	/**
	 * A run is about to read.
	 *
	 * @param run the run
	 */
	record Started(Run run) implements RunEvent {

	}

	/**
	 * Published about once a second while a run is active.
	 *
	 * @param run the run
	 * @param status its status
	 */
	record Progress(Run run, RunStatus status) implements RunEvent {

	}

	/**
	 * A run has completed, was cancelled or has failed.
	 *
	 * @param run the run
	 * @param status its final status
	 */
	record Finished(Run run, RunStatus status) implements RunEvent {

	}

}
