package dev.sluice.flow;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

import dev.sluice.serde.JsonMapping;

/**
 * Owns an application's runs: it gives them their listeners, mapper and worker threads,
 * and stops them when the application stops. The starter makes one for each application
 * context. Without Spring, runs belong to a default runtime that stops them when the JVM
 * shuts down. Thread-safe.
 */
public final class SluiceRuntime {

	private static final Logger logger = LoggerFactory.getLogger(SluiceRuntime.class);

	private final Supplier<List<RunListener>> listeners;

	private final Supplier<JsonMapping> mapping;

	private final @Nullable ThreadFactory workers;

	private final Set<Run> runs = ConcurrentHashMap.newKeySet();

	private final Set<Engine.Series> series = ConcurrentHashMap.newKeySet();

	/** The threads that have started runs. */
	private final Set<Thread> callers = Collections.newSetFromMap(new WeakHashMap<>());

	private final boolean jvmDefault;

	private @Nullable Thread stoppedBy;

	/**
	 * Makes a runtime. The suppliers are asked when a run needs them.
	 * @param listeners gives the listeners of every run
	 * @param mapping gives the mapper for typed rows
	 * @param workers makes the threads of {@link Network#workers}, or is {@code null} for
	 * platform threads
	 */
	public SluiceRuntime(Supplier<List<RunListener>> listeners, Supplier<JsonMapping> mapping,
			@Nullable ThreadFactory workers) {
		this(listeners, mapping, workers, false);
	}

	private SluiceRuntime(Supplier<List<RunListener>> listeners, Supplier<JsonMapping> mapping,
			@Nullable ThreadFactory workers, boolean jvmDefault) {
		this.jvmDefault = jvmDefault;
		this.listeners = listeners;
		this.mapping = mapping;
		this.workers = workers;
	}

	/**
	 * Gives the runtime of a network that names none, and whose source and destinations
	 * belong to none.
	 * @return the latest runtime that the calling thread or one of its parents has
	 * started, or else the latest that was started for all threads, or else the default
	 */
	public static SluiceRuntime current() {
		return StartedRuntimes.current().orElseGet(() -> JvmDefault.RUNTIME);
	}

	/**
	 * Makes this the {@link #current()} runtime of the calling thread and of the threads
	 * that it creates, and accepts runs again after a stop.
	 */
	public void start() {
		start(false);
	}

	/**
	 * Starts as {@link #start()} does.
	 * @param forAllThreads whether it also serves the threads that have no runtime
	 */
	public synchronized void start(boolean forAllThreads) {
		this.stoppedBy = null;
		StartedRuntimes.add(this, forAllThreads);
	}

	/**
	 * Stops the runs that are at work, and waits until each has ended. A stream commits
	 * what it has begun, and a bounded run aborts its open transaction. New runs are
	 * still accepted.
	 */
	public void stopRuns() {
		List<Run> active = runs();
		active.forEach(Run::stop);
		for (Run run : active) {
			try {
				run.close();
				// With listeners, the run's summary is its line in the log.
				logger.atLevel(this.jvmDefault ? Level.INFO : Level.DEBUG)
					.log("Run {} was stopped with the application. The next run starts after its last commit.",
							run.name());
			}
			catch (SluiceException ex) {
				logger.warn("Run {} failed while the application was stopping: {}", run.name(), ex.getMessage());
			}
		}
		this.series.forEach(Engine.Series::disconnect);
	}

	/**
	 * Stops every run as {@link #stopRuns()} does, and refuses new runs from other
	 * threads. The calling thread can still start them, so a bean may write its last rows
	 * while it is destroyed.
	 */
	public void stop() {
		synchronized (this) {
			this.stoppedBy = Thread.currentThread();
		}
		stopRuns();
	}

	/**
	 * Ceases to be the {@link #current()} runtime until the next {@link #start()}. Its
	 * runs go on.
	 */
	public void withdraw() {
		StartedRuntimes.remove(this);
	}

	/**
	 * Stops every run as {@link #stop()} does, and ceases to be the {@link #current()}
	 * runtime.
	 */
	public void close() {
		stop();
		withdraw();
	}

	/**
	 * Gives the runs that are at work.
	 * @return the runs that have started and not ended
	 */
	public List<Run> runs() {
		return List.copyOf(this.runs);
	}

	public JsonMapping mapping() {
		return this.mapping.get();
	}

	List<RunListener> listeners() {
		return this.listeners.get();
	}

	@Nullable ThreadFactory workers() {
		return this.workers;
	}

	void add(Engine.Series opened) {
		this.series.add(opened);
	}

	void remove(Engine.Series closed) {
		this.series.remove(closed);
	}

	/** Takes charge of a run that is about to start. */
	synchronized void add(Run run) {
		Thread caller = Thread.currentThread();
		// Another shutdown hook, which has started no run so far, waits for its own run.
		boolean otherHook = this.jvmDefault && !this.callers.contains(caller);
		if (this.stoppedBy == null) {
			this.callers.add(caller);
		}
		else if (!caller.equals(this.stoppedBy) && !otherHook) {
			throw new RunCancelledException(
					"Run " + run.name() + " was not started, because the application is stopping.");
		}
		this.runs.add(run);
		run.completion().whenComplete((result, failure) -> this.runs.remove(run));
	}

	private static final class JvmDefault {

		static final SluiceRuntime RUNTIME = new SluiceRuntime(List::of, JsonMapping::standard, null, true);

		static {
			try {
				Runtime.getRuntime().addShutdownHook(new Thread(RUNTIME::stop, "sluice-shutdown"));
			}
			catch (IllegalStateException ex) {
				logger.debug("The first run starts while the JVM shuts down, so its caller must wait for it", ex);
			}
		}

	}

}
