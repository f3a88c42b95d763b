package dev.sluice.flow.internal;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes the threads that help a run.
 */
public final class Threads {

	private Threads() {
	}

	/**
	 * Closes clients, which refuse to close on an interrupted thread. The interrupt
	 * stays.
	 * @param closing what closes them
	 */
	public static void despiteInterrupt(Runnable closing) {
		boolean interrupted = Thread.interrupted();
		try {
			closing.run();
		}
		finally {
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

	/**
	 * Makes daemons, so that a step that blocks for good cannot keep the JVM alive.
	 * @param run the run's name
	 * @param job what the threads do
	 * @return the factory
	 */
	public static ThreadFactory daemons(String run, String job) {
		AtomicInteger count = new AtomicInteger();
		return (work) -> {
			Thread thread = new Thread(work, "sluice-" + run + "-" + job + "-" + count.incrementAndGet());
			thread.setDaemon(true);
			return thread;
		};
	}

}
