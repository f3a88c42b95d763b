package dev.sluice.flow;

import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.serde.JsonMapping;

/**
 * Owns an application's runs: it gives them their listeners, mapper and worker threads,
 * and stops them when the application stops. The starter makes one for each application
 * context. Without Spring, runs belong to a default runtime that stops them when the JVM
 * shuts down. Thread-safe.
 */
public final class SluiceRuntime {

	private static final Logger logger = LoggerFactory.getLogger(SluiceRuntime.class);

	/** The runtimes that are started, the latest first. */
	private static final Deque<SluiceRuntime> started = new ConcurrentLinkedDeque<>();

	private final Supplier<List<RunListener>> listeners;

	private final Supplier<JsonMapping> mapping;

	private final @Nullable ThreadFactory workers;

	private final Set<Run> runs = ConcurrentHashMap.newKeySet();

	private final Set<Thread> callers = Collections.newSetFromMap(new WeakHashMap<>());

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
		this.listeners = listeners;
		this.mapping = mapping;
		this.workers = workers;
	}

	/**
	 * Gives the runtime of a network that names none, and whose source and destinations
	 * belong to none.
	 * @return the runtime that was started last and is not stopped, or else the default
	 */
	public static SluiceRuntime current() {
		return Objects.requireNonNullElseGet(started.peekFirst(), () -> JvmDefault.RUNTIME);
	}

	/**
	 * Makes this the {@link #current()} runtime, and accepts runs again after a stop.
	 */
	public synchronized void start() {
		this.stoppedBy = null;
		started.addFirst(this);
		if (started.stream().filter(this::equals).count() > 1) {
			started.removeLastOccurrence(this);
		}
	}

	/**
	 * Stops every run, and waits until each has ended. A stream commits what it has
	 * begun, and a bounded run aborts its open transaction. Other threads that have
	 * started runs before, such as a scheduler's, can start no more. The caller still
	 * can, so a bean may write its last rows while it is destroyed.
	 */
	public void stop() {
		List<Run> active;
		synchronized (this) {
			this.stoppedBy = Thread.currentThread();
			active = runs();
		}
		active.forEach(Run::stop);
		for (Run run : active) {
			try {
				run.close();
			}
			catch (SluiceException ex) {
				logger.warn("Run {} failed while the application was stopping: {}", run.name(), ex.getMessage());
				continue;
			}
			logger.info("Run {} was stopped with the application. The next run starts after its last commit.",
					run.name());
		}
	}

	/**
	 * Stops every run as {@link #stop()} does, and ceases to be the {@link #current()}
	 * runtime.
	 */
	public void close() {
		stop();
		started.remove(this);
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

	/** Takes charge of a run that is about to start. */
	synchronized void add(Run run) {
		Thread caller = Thread.currentThread();
		if (this.stoppedBy == null) {
			this.callers.add(caller);
		}
		else if (!caller.equals(this.stoppedBy) && this.callers.contains(caller)) {
			throw new RunCancelledException(
					"Run " + run.name() + " was not started, because the application is stopping.");
		}
		this.runs.add(run);
		run.completion().whenComplete((result, failure) -> this.runs.remove(run));
	}

	private static final class JvmDefault {

		static final SluiceRuntime RUNTIME = new SluiceRuntime(List::of, JsonMapping::standard, null);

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
