package dev.sluice.flow;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

import org.jspecify.annotations.Nullable;

/**
 * How a run stands, as of at most a moment ago.
 *
 * @param state what it is doing
 * @param result its counts so far, those of an open transaction included; the remaining
 * offsets are its lag, over the partitions that it holds
 * @param expected how many records a bounded run expects to read in all, if it can tell
 * @param inFlight the records that were read and are not yet finished
 * @param oldestUnfinished the record that has been in flight longest
 * @param lastProgress when that record became the oldest, or the run last had nothing to
 * do
 * @param failure why it failed, why it is reconnecting, or the outage that it waits out
 */
public record RunStatus(State state, RunResult result, OptionalLong expected, long inFlight,
		@Nullable Origin oldestUnfinished, Instant lastProgress, @Nullable SluiceException failure) {

	/**
	 * Gives the run's pace since it began.
	 * @return the records read in a second
	 */
	public double rate() {
		return this.result.read() * 1e9 / Math.max(1, this.result.duration().toNanos());
	}

	/**
	 * Estimates when the run ends, at its pace so far.
	 * @return the time left, once it has read something and knows how much to expect
	 */
	public Optional<Duration> timeLeft() {
		if (this.expected.isEmpty() || this.result.read() == 0) {
			return Optional.empty();
		}
		long left = Math.max(0, this.expected.getAsLong() - this.result.read());
		return Optional.of(Duration.ofMillis(Math.round(1000.0 * left / rate())));
	}

	/**
	 * What a run is doing.
	 */
	public enum State {

		STARTING, RUNNING, PAUSED, RECONNECTING, STOPPING, COMPLETED, CANCELLED, FAILED;

		public boolean hasEnded() {
			return this == COMPLETED || this == CANCELLED || this == FAILED;
		}

	}

}
