package dev.sluice.flow;

import java.nio.charset.StandardCharsets;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * A bad record, with why it failed.
 *
 * @param origin where the record was first read
 * @param timestamp its time in milliseconds since the epoch, or -1
 * @param key its key
 * @param value its original bytes, or the JSON of a row from memory; {@code null} for a
 * tombstone
 * @param headers its headers
 * @param exception the class of what was thrown
 * @param reason what went wrong, without data: the message of Sluice or of an
 * {@link InvalidRowException}, or else the exception's class and the frame that threw it
 * @param message the start of the exception's own message, which may hold data;
 * {@code null} if there is none, or no room for it
 * @param stackTrace the start of the stack trace, with causes and their messages, which
 * may hold data; {@code null} if there is no room for it
 */
public record DeadLetter(Origin origin, long timestamp, byte @Nullable [] key, byte @Nullable [] value,
		List<Header> headers, String exception, String reason, @Nullable String message, @Nullable String stackTrace) {

	/**
	 * Makes a letter that has no message and no stack trace.
	 * @param origin where the record was first read
	 * @param timestamp its time in milliseconds since the epoch, or -1
	 * @param key its key
	 * @param value its original bytes
	 * @param headers its headers
	 * @param exception the class of what was thrown
	 * @param reason what went wrong, without data
	 */
	public DeadLetter(Origin origin, long timestamp, byte @Nullable [] key, byte @Nullable [] value,
			List<Header> headers, String exception, String reason) {
		this(origin, timestamp, key, value, headers, exception, reason, null, null);
	}

	/**
	 * Gives the key as UTF-8 text.
	 * @return the key, or {@code null} if there is none
	 */
	public @Nullable String keyText() {
		return (this.key != null) ? new String(this.key, StandardCharsets.UTF_8) : null;
	}

	@Override
	public String toString() {
		return "DeadLetter[" + this.origin + ": " + this.reason + "]";
	}

}
