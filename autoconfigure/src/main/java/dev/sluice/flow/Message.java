package dev.sluice.flow;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.internal.TombstoneException;

/**
 * A row with its key and headers. Immutable, but its bytes are shared: do not change
 * them.
 *
 * @param <T> the type of the row
 */
public final class Message<T> {

	/** The timestamp of a message that has none. */
	public static final long NO_TIMESTAMP = -1;

	private static final Origin NOWHERE = Origin.ofRow("memory", 0);

	private final Origin origin;

	private final long timestamp;

	private final byte @Nullable [] key;

	private final @Nullable T value;

	private final List<Header> headers;

	/**
	 * Makes a message as a source does.
	 * @param origin where it was read
	 * @param timestamp milliseconds since the epoch, or {@link #NO_TIMESTAMP}
	 * @param key the key
	 * @param value the row, or {@code null} for a tombstone
	 * @param headers the headers
	 */
	public Message(Origin origin, long timestamp, byte @Nullable [] key, @Nullable T value, List<Header> headers) {
		this.origin = origin;
		this.timestamp = timestamp;
		this.key = key;
		this.value = value;
		this.headers = List.copyOf(headers);
	}

	public static <T> Message<T> of(T value) {
		return new Message<>(NOWHERE, NO_TIMESTAMP, null, Objects.requireNonNull(value, "value"), List.of());
	}

	public static <T> Message<T> tombstone(String key) {
		return new Message<T>(NOWHERE, NO_TIMESTAMP, null, null, List.of()).withKey(key);
	}

	public Origin origin() {
		return this.origin;
	}

	/**
	 * Gives the record's time.
	 * @return milliseconds since the epoch, or {@link #NO_TIMESTAMP}
	 */
	public long timestamp() {
		return this.timestamp;
	}

	public boolean isTombstone() {
		return this.value == null;
	}

	/**
	 * Gives the row. A tombstone has none: a step that asks for it stops the tombstone,
	 * which is counted as skipped.
	 * @return the row
	 * @throws IllegalStateException for a tombstone
	 */
	public T value() {
		if (this.value == null) {
			throw new TombstoneException();
		}
		return this.value;
	}

	/**
	 * Gives the key as UTF-8 text.
	 * @return the key, or {@code null} if there is none
	 */
	public @Nullable String key() {
		return (this.key != null) ? new String(this.key, StandardCharsets.UTF_8) : null;
	}

	public byte @Nullable [] keyBytes() {
		return this.key;
	}

	public List<Header> headers() {
		return this.headers;
	}

	/**
	 * Gives the last header of a name as UTF-8 text.
	 * @param name the header's name
	 * @return its text, or {@code null} if there is none
	 */
	public @Nullable String header(String name) {
		for (int i = this.headers.size() - 1; i >= 0; i--) {
			if (this.headers.get(i).name().equals(name)) {
				return this.headers.get(i).text();
			}
		}
		return null;
	}

	public <R> Message<R> withValue(R value) {
		return new Message<>(this.origin, this.timestamp, this.key, Objects.requireNonNull(value, "value"),
				this.headers);
	}

	public <R> Message<R> asTombstone() {
		return new Message<>(this.origin, this.timestamp, this.key, null, this.headers);
	}

	public Message<T> withKey(@Nullable String key) {
		return withKeyBytes((key != null) ? key.getBytes(StandardCharsets.UTF_8) : null);
	}

	public Message<T> withKeyBytes(byte @Nullable [] key) {
		return new Message<>(this.origin, this.timestamp, key, this.value, this.headers);
	}

	public Message<T> withTimestamp(long timestamp) {
		return new Message<>(this.origin, timestamp, this.key, this.value, this.headers);
	}

	public Message<T> withHeaders(List<Header> headers) {
		return new Message<>(this.origin, this.timestamp, this.key, this.value, headers);
	}

	/**
	 * Sets a header, in place of all that have its name.
	 * @param name the header's name
	 * @param text its value, written as UTF-8
	 * @return the changed copy
	 */
	public Message<T> withHeader(String name, String text) {
		List<Header> changed = headersOtherThan(name);
		changed.add(Header.of(name, text));
		return withHeaders(changed);
	}

	public Message<T> withoutHeader(String name) {
		return withHeaders(headersOtherThan(name));
	}

	/**
	 * Gives this message another origin, as a source does that passes on a message.
	 * @param origin where it counts as read
	 * @return the changed copy
	 */
	public Message<T> at(Origin origin) {
		return new Message<>(origin, this.timestamp, this.key, this.value, this.headers);
	}

	private List<Header> headersOtherThan(String name) {
		List<Header> others = new ArrayList<>(this.headers);
		others.removeIf((header) -> header.name().equals(name));
		return others;
	}

	@Override
	public String toString() {
		return (isTombstone() ? "Tombstone[" : "Message[") + this.origin + "]";
	}

}
