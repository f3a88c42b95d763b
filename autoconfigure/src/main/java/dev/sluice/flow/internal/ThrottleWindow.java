package dev.sluice.flow.internal;

import java.time.Duration;

/**
 * Keeps the records that wait for a throttle few, where keys overtake each other. A
 * commit and a stop must wait for every record that was overtaken, and behind a throttle
 * a full buffer would take hours. The window follows the run's own progress, so filters
 * and slow calls need not be known.
 */
final class ThrottleWindow {

	private static final Duration INTERVAL = Duration.ofMillis(500);

	/** The longest that a transaction's records may take if all reach the throttle. */
	private static final Duration LONGEST_TRANSACTION = Duration.ofSeconds(10);

	private final Throttles throttles;

	private final InFlightRecords inFlight;

	private final long least;

	private final long most;

	private long intervalStart = System.nanoTime();

	private long progressBefore;

	private long progressAtStart;

	private long growth;

	ThrottleWindow(Throttles throttles, InFlightRecords inFlight, boolean transactional) {
		this.throttles = throttles;
		this.inFlight = inFlight;
		this.least = Math.max(1, throttles.messagesIn(INTERVAL));
		this.most = transactional ? Math.max(1, throttles.messagesIn(LONGEST_TRANSACTION)) : Long.MAX_VALUE;
	}

	/** Gives how many more records may go to the lanes. */
	long room() {
		long progress = this.throttles.cleared();
		long waiting = this.inFlight.admitted() - progress;
		if (System.nanoTime() - this.intervalStart >= INTERVAL.toNanos()) {
			// If nothing has waited for the throttle, other steps need more records.
			this.growth = this.throttles.haveDelayedSince(this.intervalStart) ? 0 : 2 * waiting;
			this.intervalStart = System.nanoTime();
			this.progressBefore = this.progressAtStart;
			this.progressAtStart = progress;
		}
		long window = Math.max(this.least + progress - this.progressBefore, this.growth);
		return Math.max(0, Math.min(window, this.most) - waiting);
	}

}
