package dev.sluice.flow.internal;

import java.time.Duration;

/**
 * Finds how many records a stream's transaction may take, so that slow steps do not fill
 * it with more than they can finish in the commit interval.
 * <p>
 * A wait that all its records share, as for a slow call or a distant broker, is no
 * shorter in a small transaction. So a transaction may take twice as long as the quickest
 * full one, even if that is beyond the interval.
 */
final class TransactionSize {

	private static final long SMALLEST = 100;

	private static final long LONGEST_STRETCH = Duration.ofSeconds(10).toNanos();

	private final long interval;

	private long limit;

	/** The least age of a full transaction since the limit was last at its smallest. */
	private long quickestAge;

	TransactionSize(Duration interval, long first) {
		this.interval = interval.toNanos();
		this.limit = Math.max(SMALLEST, first);
	}

	long limit() {
		return this.limit;
	}

	/** Learns from a transaction whose records are all finished. */
	void adapt(long size, Duration age, boolean full) {
		long nanos = Math.max(age.toNanos(), 1);
		if (full) {
			this.quickestAge = (this.limit == SMALLEST) ? nanos : Math.min(this.quickestAge, nanos);
		}
		long target = Math.max(this.interval, Math.min(2 * this.quickestAge, LONGEST_STRETCH));
		if (full || nanos > target) {
			this.limit = Math.max(SMALLEST, (long) (size * Math.min(8, (double) target / nanos)));
		}
	}

}
