package dev.sluice.kafka.internal;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.sluice.internal.Require;

/**
 * Which records a run reads.
 *
 * @param limit the most records, or {@link Long#MAX_VALUE}
 * @param from the time of the earliest record
 * @param until the time of the first record not to read
 * @param skipGaps whether to go on where records were deleted unread
 */
public record ReadRange(long limit, @Nullable Instant from, @Nullable Instant until, boolean skipGaps) {

	static final ReadRange ALL = new ReadRange(Long.MAX_VALUE, null, null, false);

	public ReadRange withLimit(long limit) {
		return new ReadRange(limit, this.from, this.until, this.skipGaps);
	}

	public ReadRange withFrom(Instant from) {
		return new ReadRange(this.limit, from, this.until, this.skipGaps);
	}

	public ReadRange withUntil(Instant until) {
		return new ReadRange(this.limit, this.from, until, this.skipGaps);
	}

	public ReadRange withSkipGaps(boolean skipGaps) {
		return new ReadRange(this.limit, this.from, this.until, skipGaps);
	}

	public void validate() {
		if (this.from != null && this.until != null) {
			Require.before(this.from, this.until);
		}
	}

	/** Converts a time to a Kafka timestamp, rounding up. */
	static long timestampOf(Instant time) {
		if (time.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))) {
			return Long.MAX_VALUE;
		}
		return time.isBefore(Instant.EPOCH) ? 0 : time.plusNanos(999_999).toEpochMilli();
	}

}
