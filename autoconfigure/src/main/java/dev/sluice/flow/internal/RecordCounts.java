package dev.sluice.flow.internal;

import java.time.Duration;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.RunResult;

/**
 * The counts of finished records. The bad ones are among the skipped or dead-lettered.
 */
record RecordCounts(long read, long written, long skipped, long filtered, long deadLettered, long missed,
		long superseded, long bad) {

	static final RecordCounts ZERO = ofMissed(0);

	static RecordCounts ofMissed(long missed) {
		return new RecordCounts(0, 0, 0, 0, 0, missed, 0, 0);
	}

	static RecordCounts ofSuperseded(long letters) {
		return new RecordCounts(letters, 0, 0, 0, 0, 0, letters, 0);
	}

	RecordCounts plus(RecordCounts other) {
		return new RecordCounts(this.read + other.read, this.written + other.written, this.skipped + other.skipped,
				this.filtered + other.filtered, this.deadLettered + other.deadLettered, this.missed + other.missed,
				this.superseded + other.superseded, this.bad + other.bad);
	}

	RunResult toResult(long remaining, Delivery delivery, Duration duration) {
		return new RunResult(this.read, this.written, this.skipped, this.filtered, this.deadLettered, this.missed,
				this.superseded, remaining, delivery, duration);
	}

}
