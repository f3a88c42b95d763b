package dev.sluice.flow;

import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.Stream;

/**
 * Finds the runtime of the calling thread. One JVM may hold several, as when tests run in
 * parallel, and a run must not be stopped by an application that it is no part of.
 */
final class StartedRuntimes {

	/** Each runtime that is started, with the thread that started it. */
	private static final Map<SluiceRuntime, Thread> started = new ConcurrentHashMap<>();

	/** Those that a thread or its parents have started, the latest first. */
	private static final ThreadLocal<List<WeakReference<SluiceRuntime>>> inherited = new InheritableThreadLocal<>();

	/** Those that also serve all other threads, the latest first. */
	private static final Deque<SluiceRuntime> fallbacks = new ConcurrentLinkedDeque<>();

	private StartedRuntimes() {
	}

	static void add(SluiceRuntime runtime, boolean forAllThreads) {
		inherited.set(Stream.concat(Stream.of(runtime), ofThread()).distinct().map(WeakReference::new).toList());
		started.put(runtime, Thread.currentThread());
		if (forAllThreads && !fallbacks.contains(runtime)) {
			fallbacks.addFirst(runtime);
		}
	}

	static void remove(SluiceRuntime runtime) {
		started.remove(runtime);
		fallbacks.remove(runtime);
	}

	static Optional<SluiceRuntime> current() {
		Thread caller = Thread.currentThread();
		// A fork-join pool is shared, so it is chance which thread has created a worker.
		return ofThread()
			.filter((runtime) -> !(caller instanceof ForkJoinWorkerThread) || caller.equals(started.get(runtime)))
			.findFirst()
			.or(() -> Optional.ofNullable(fallbacks.peekFirst()));
	}

	private static Stream<SluiceRuntime> ofThread() {
		return Stream.ofNullable(inherited.get())
			.flatMap(List::stream)
			.flatMap((reference) -> Stream.ofNullable(reference.get()))
			.filter(started::containsKey);
	}

}
