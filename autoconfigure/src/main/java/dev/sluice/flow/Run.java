package dev.sluice.flow;

import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * A network at work. Thread-safe.
 */
public interface Run extends AutoCloseable {

	String name();

	Source<?> source();

	List<Destination<?>> destinations();

	/**
	 * Tells a run that ends by itself from a stream.
	 * @return whether it fixed its end when it started
	 */
	boolean isBounded();

	/**
	 * Says how the run stands, and never waits.
	 * @return the status
	 */
	RunStatus status();

	/**
	 * Stops reading. What the workers have is finished and committed, and the run keeps
	 * its partitions.
	 */
	void pause();

	void resume();

	/**
	 * Asks the run to end, and does not wait. Records that were begun are finished and
	 * committed; a bounded run's open transaction is aborted instead.
	 */
	void stop();

	/**
	 * Waits for the end. An interrupt stops the run, and stays set.
	 * @return what the run did
	 * @throws SluiceException if it failed, or was stopped before a bounded run's end
	 */
	RunResult await();

	/**
	 * Gives the end, for those who would not wait.
	 * @return completes as {@link #await()} does
	 */
	CompletionStage<RunResult> completion();

	/**
	 * Stops the run and waits for it, for little more than its shutdown timeout. A call
	 * from one of the run's own listeners does not wait.
	 * @throws SluiceException if it had failed, unless {@link #await()} has thrown that
	 * already
	 */
	@Override
	void close();

}
