package dev.sluice.flow;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * A bad record, as a dead-letter destination gets it.
 *
 * @param origin where the record was first read
 * @param timestamp its time in milliseconds since the epoch, or -1
 * @param key its key
 * @param value its original bytes, or the JSON of a row from memory; {@code null} for a
 * tombstone
 * @param headers its headers
 * @param exception the class of what was thrown
 * @param reason what went wrong, without data
 */
public record DeadLetter(Origin origin, long timestamp, byte @Nullable [] key, byte @Nullable [] value,
		List<Header> headers, String exception, String reason) {

	@Override
	public String toString() {
		return "DeadLetter[" + this.origin + ": " + this.reason + "]";
	}

}
