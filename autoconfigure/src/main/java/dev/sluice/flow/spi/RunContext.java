package dev.sluice.flow.spi;

import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import dev.sluice.serde.JsonMapping;

/**
 * The run, as its source, steps and destinations see it. A run has one or more
 * <em>sessions</em>: it opens them all anew after a lost connection or transaction.
 */
public interface RunContext {

	String runName();

	/**
	 * Tells a run that ends by itself from a stream.
	 * @return whether the source fixes its end when the run starts
	 */
	boolean bounded();

	/**
	 * Tells a dry run from a real one. In a dry run a reader must not write, create or
	 * take over anything, and neither it nor a step is asked to prepare or commit.
	 * @return whether the run must leave no trace
	 */
	default boolean isDryRun() {
		return false;
	}

	/**
	 * Gives the application's mapper.
	 * @return the mapper for typed rows, unless the user has chosen another
	 */
	JsonMapping mapping();

	/**
	 * Gives a value that lasts as long as the run. Keep here what must outlive a session.
	 * @param <S> the type of the value
	 * @param key identifies the value, by {@code equals}
	 * @param initial makes the value on first use
	 * @return the value
	 */
	<S> S runState(Object key, Supplier<S> initial);

	/**
	 * Makes threads that belong to the session. If one dies of an exception the session
	 * fails, and the next session starts only when all have ended. End them when you are
	 * closed.
	 * @param job what the threads do, for their names
	 * @return a factory of daemon threads
	 */
	ThreadFactory threads(String job);

}
