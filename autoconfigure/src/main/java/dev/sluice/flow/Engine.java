package dev.sluice.flow;

import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/**
 * Runs plans. This package only describes networks, and finds Sluice's engine as a
 * service, so that it depends neither on the engine nor on connectors. Applications do
 * not need it.
 */
public abstract class Engine {

	private static final class Installed {

		static final Engine ENGINE = ServiceLoader.load(Engine.class, Engine.class.getClassLoader())
			.findFirst()
			.orElseThrow(() -> new IllegalStateException(
					"Sluice's jar has lost its files under META-INF/services. Keep them when you repackage it."));

	}

	static Engine installed() {
		return Installed.ENGINE;
	}

	/**
	 * Starts a run.
	 * @param plan what it is to do
	 * @param owner is given the run before it starts, and may refuse it by throwing
	 * @return the run
	 */
	protected abstract Run start(Plan plan, Consumer<Run> owner);

	/**
	 * Prepares a series, and opens no connection yet.
	 * @param plan what each of its runs is to do
	 * @return the series
	 */
	protected abstract Series open(Plan plan);

	/**
	 * Lists dead letters on the calling thread.
	 * @param plan a dry run of the source that a replay would read
	 * @param limit how many at most
	 * @return the letters that are pending
	 */
	protected abstract List<DeadLetter> pendingLetters(Plan plan, int limit);

	/**
	 * Sets what {@link SluiceException#result()} gives.
	 * @param failure what a run ends with
	 * @param result its counts
	 */
	protected static void attachResult(SluiceException failure, RunResult result) {
		failure.initResult(result);
	}

	/** The engine's side of a {@link RunSeries}. */
	public interface Series {

		/**
		 * Starts a run, once the one before has ended.
		 * @param owner is given the run before it starts, and may refuse it by throwing
		 * @return the run
		 */
		Run start(Consumer<Run> owner);

		/** Closes what is kept between runs. A later run connects anew. */
		void disconnect();

	}

}
