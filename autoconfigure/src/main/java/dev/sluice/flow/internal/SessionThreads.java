package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The threads and open calls of one session, so that none dies unnoticed and none works
 * beside the next session.
 */
final class SessionThreads {

	private final String runName;

	private final Consumer<Throwable> onDeath;

	private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

	private final List<BooleanSupplier> callsEnded = new CopyOnWriteArrayList<>();

	SessionThreads(String runName, Consumer<Throwable> onDeath) {
		this.runName = runName;
		this.onDeath = onDeath;
	}

	/** Makes daemons, so that a step that blocks for good cannot keep the JVM alive. */
	static ThreadFactory daemons(String runName, String job) {
		AtomicInteger count = new AtomicInteger();
		return (work) -> {
			Thread thread = new Thread(work, "sluice-" + runName + "-" + job + "-" + count.incrementAndGet());
			thread.setDaemon(true);
			return thread;
		};
	}

	ThreadFactory factory(String job) {
		return watching(daemons(this.runName, job));
	}

	ThreadFactory watching(ThreadFactory factory) {
		return (work) -> {
			Thread thread = factory.newThread(work);
			thread.setUncaughtExceptionHandler((dead, thrown) -> this.onDeath.accept(thrown));
			this.threads.removeIf((other) -> other.getState() == Thread.State.TERMINATED);
			this.threads.add(thread);
			return thread;
		};
	}

	/** Counts asynchronous calls as work of the session. */
	void watchCalls(BooleanSupplier ended) {
		this.callsEnded.add(ended);
	}

	/** Gives the threads, which have been told to end, and the open calls a moment. */
	void join(Duration patience) {
		long deadline = System.nanoTime() + patience.toNanos();
		try {
			for (Thread thread : this.threads) {
				TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
			}
			while (!haveEnded() && deadline - System.nanoTime() > 0) {
				Thread.sleep(5);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	/** Stops watching asynchronous calls that have ended, and says whether all have. */
	boolean forgetCalls() {
		this.callsEnded.removeIf(BooleanSupplier::getAsBoolean);
		return this.callsEnded.isEmpty();
	}

	boolean haveEnded() {
		return this.threads.stream().noneMatch(Thread::isAlive)
				&& this.callsEnded.stream().allMatch(BooleanSupplier::getAsBoolean);
	}

}
