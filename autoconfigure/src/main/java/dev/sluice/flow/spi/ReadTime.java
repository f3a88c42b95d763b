package dev.sluice.flow.spi;

import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * Tells a step by when its record had been read. Whatever happened before that record was
 * written is then older too, so one look at another system serves a whole poll.
 */
public final class ReadTime {

	private static final ThreadLocal<LongSupplier> OF_THREAD = new ThreadLocal<>();

	private ReadTime() {
	}

	/**
	 * Gives a time by which the calling step's record had been read.
	 * @return a {@link System#nanoTime()}, or nothing outside a step
	 */
	public static OptionalLong current() {
		LongSupplier time = OF_THREAD.get();
		return (time != null) ? OptionalLong.of(time.getAsLong()) : OptionalLong.empty();
	}

	/**
	 * Runs the work of a thread that calls steps. This is for the engine.
	 * @param lastRead gives the time at which the run last received records
	 * @param work what the thread does
	 */
	public static void runWith(LongSupplier lastRead, Runnable work) {
		OF_THREAD.set(lastRead);
		try {
			work.run();
		}
		finally {
			OF_THREAD.remove();
		}
	}

}
