package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

/**
 * Keeps one lane off the core that the clients' threads need, unless the work that can be
 * done ahead is heavy. Handing light work from core to core costs more than it saves.
 */
final class SpareLane {

	private static final long HEAVY = Duration.ofMillis(1).toNanos() / 5;

	/** One slice may look heavy because its thread had to wait for a core. */
	private static final int STREAK = 4;

	private final AtomicReference<@Nullable Thread> spare = new AtomicReference<>();

	/** Work counts as heavy until a slice has shown otherwise. */
	private final AtomicInteger heavySlices = new AtomicInteger(STREAK);

	private final Semaphore calls = new Semaphore(0);

	private final boolean exists;

	SpareLane(int lanes, int cores) {
		this.exists = lanes > 1 && lanes >= cores;
	}

	/** Gives one that holds up no lane. */
	static SpareLane none() {
		return new SpareLane(1, 1);
	}

	/** Holds up the first lane that calls it, for as long as work is light. */
	void awaitNeed() throws InterruptedException {
		Thread lane = Thread.currentThread();
		if (this.exists && (lane.equals(this.spare.get()) || this.spare.compareAndSet(null, lane))) {
			while (this.heavySlices.get() < STREAK) {
				this.calls.acquire();
			}
		}
	}

	/** Notes how long a slice's work ahead took. */
	void worked(long nanos) {
		if (nanos < HEAVY) {
			this.heavySlices.set(0);
		}
		else if (this.heavySlices.getAndUpdate((slices) -> Math.min(STREAK, slices + 1)) == STREAK - 1) {
			this.calls.release();
		}
	}

}
