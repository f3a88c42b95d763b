package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Waits that double from one try to the next.
 *
 * @param first the first wait
 * @param longest the wait at which doubling stops
 */
record BackOff(Duration first, Duration longest) {

	static final BackOff OUTAGE = new BackOff(Duration.ofMillis(100), Duration.ofSeconds(2));

	static final BackOff RECONNECT = new BackOff(Duration.ofMillis(100), Duration.ofSeconds(10));

	Duration after(int waits) {
		Duration wait = this.first.multipliedBy(1L << Math.min(waits, 20));
		return (waits == 0 || wait.compareTo(this.longest) < 0) ? wait
				: Collections.max(List.of(this.first, this.longest));
	}

}
