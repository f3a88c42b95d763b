package dev.sluice.kafka.internal;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

/**
 * Which records a run reads.
 *
 * @param limit the most records, or {@link Long#MAX_VALUE}
 * @param from the time of the earliest record
 * @param until the time of the first record not to read
 * @param skipGaps whether to go on where records were deleted unread
 */
public record Bounds(long limit, @Nullable Instant from, @Nullable Instant until, boolean skipGaps) {

	public Bounds {
		if (from != null && until != null && !from.isBefore(until)) {
			throw new IllegalArgumentException("from (" + from + ") must be before until (" + until + ")");
		}
	}

	boolean isLimited() {
		return this.limit != Long.MAX_VALUE;
	}

	/** Gives the first timestamp that is not before a time. */
	static long timestampOf(Instant time) {
		if (time.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))) {
			return Long.MAX_VALUE;
		}
		return time.isBefore(Instant.EPOCH) ? 0 : time.plusNanos(999_999).toEpochMilli();
	}

}
