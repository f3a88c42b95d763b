package dev.sluice.flow;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

import dev.sluice.internal.Require;

/**
 * The step of {@link Flow#throttle}, with the rate that all of its runs share.
 * Applications do not need it.
 * <p>
 * This is the generic cell rate algorithm. Messages are evenly spaced, but may make up
 * for a short delay. The spacing is longer by that tolerance, so that no period ever
 * holds more than its number.
 *
 * @param <T> the type of the rows
 */
public final class Throttle<T> implements MessageStep<T, T> {

	private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

	private static final long MOST_TOLERANCE = Duration.ofMillis(100).toNanos();

	private final long tolerance;

	private final long spacing;

	private boolean used;

	private long due;

	Throttle(long records, Duration period) {
		if (Require.positive(period, "period").compareTo(LONGEST_PERIOD) > 0) {
			throw new IllegalArgumentException("period must be at most a year, but is " + period);
		}
		this.tolerance = Math.min(period.toNanos() / 100, MOST_TOLERANCE);
		this.spacing = -Math.floorDiv(-(period.toNanos() + this.tolerance), Require.positive(records, "records"));
	}

	/**
	 * Lets one message pass, if it is time.
	 * @param now the present {@link System#nanoTime()}
	 * @return 0 if it has passed, or else the nanoseconds to wait before asking again
	 */
	public synchronized long tryPass(long now) {
		long early = this.used ? this.due - now : 0;
		if (early > this.tolerance) {
			// Half of the tolerance is kept for a thread that wakes up late.
			return early - this.tolerance / 2;
		}
		this.due = now + Math.max(early, 0) + this.spacing;
		this.used = true;
		return 0;
	}

	/**
	 * Gives the rate in other terms.
	 * @param time any time
	 * @return how many messages pass in it, rounded down
	 */
	public long messagesIn(Duration time) {
		return time.toNanos() / this.spacing;
	}

	/**
	 * Waits for one message's turn, for a caller other than the engine.
	 */
	@Override
	public void apply(Message<T> message, Consumer<Message<T>> next) {
		for (long wait = tryPass(System.nanoTime()); wait > 0; wait = tryPass(System.nanoTime())) {
			LockSupport.parkNanos(wait);
		}
		next.accept(message);
	}

}
