package dev.sluice.flow.internal;

import java.time.Duration;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.RunResult;

/**
 * The counts of finished records.
 */
record Tally(long read, long written, long skipped, long filtered, long deadLettered, long missed) {

	static final Tally ZERO = new Tally(0, 0, 0, 0, 0, 0);

	static Tally ofMissed(long missed) {
		return new Tally(0, 0, 0, 0, 0, missed);
	}

	Tally plus(Tally other) {
		return new Tally(this.read + other.read, this.written + other.written, this.skipped + other.skipped,
				this.filtered + other.filtered, this.deadLettered + other.deadLettered, this.missed + other.missed);
	}

	RunResult toResult(long remaining, Delivery delivery, Duration duration) {
		return new RunResult(this.read, this.written, this.skipped, this.filtered, this.deadLettered, this.missed,
				remaining, delivery, duration);
	}

}
