package dev.sluice.testing;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

import org.awaitility.core.ConditionFactory;

import static org.awaitility.Awaitility.await;

/**
 * Waiting in tests.
 */
public final class Waits {

	/** How long anything may take before a test calls it a hang. */
	public static final Duration PATIENCE = Duration.ofMinutes(4);

	private Waits() {
	}

	/**
	 * Waits for a condition, with patience enough for a busy machine. It asks less and
	 * less often, because asking a broker takes processor time from what it waits for.
	 */
	public static ConditionFactory eventually() {
		return await().atMost(PATIENCE)
			.pollDelay(Duration.ZERO)
			.pollInterval((count, previous) -> Duration.ofMillis(Math.min(10L * count, 200)))
			.dontCatchUncaughtExceptions();
	}

	/** Stands for slow work in a step or a sink. */
	public static void work(long millis) {
		try {
			Thread.sleep(millis);
		}
		catch (InterruptedException ex) {
			throw new IllegalStateException(ex);
		}
	}

	/** Blocks a step or a sink until the test lets it go on. */
	public static void blockOn(CountDownLatch latch) {
		try {
			latch.await();
		}
		catch (InterruptedException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
