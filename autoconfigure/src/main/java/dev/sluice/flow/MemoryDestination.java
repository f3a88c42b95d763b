package dev.sluice.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Keeps rows in memory, run after run. Thread-safe. It takes no part in transactions.
 *
 * @param <T> the type of the rows
 */
public final class MemoryDestination<T> implements Destination<T> {

	private final List<Message<T>> messages = Collections.synchronizedList(new ArrayList<>());

	private final boolean keepsTombstones;

	/**
	 * Makes a destination for rows. Tombstones are counted as skipped.
	 */
	public MemoryDestination() {
		this(false);
	}

	private MemoryDestination(boolean keepsTombstones) {
		this.keepsTombstones = keepsTombstones;
	}

	/**
	 * Makes a destination that stands in for a topic: tombstones are written too.
	 * @param <T> the type of the rows
	 * @return the destination
	 */
	public static <T> MemoryDestination<T> withTombstones() {
		return new MemoryDestination<>(true);
	}

	/**
	 * Gives a copy of the rows so far.
	 * @return the rows in the order of writing
	 */
	public List<T> rows() {
		return messages().stream().filter((message) -> !message.isTombstone()).map(Message::value).toList();
	}

	public List<Message<T>> messages() {
		return List.copyOf(this.messages);
	}

	public void clear() {
		this.messages.clear();
	}

	public boolean keepsTombstones() {
		return this.keepsTombstones;
	}

	/**
	 * Adds a message, as a run does.
	 * @param message a row or a tombstone
	 */
	public void add(Message<T> message) {
		this.messages.add(message);
	}

}
