package dev.sluice.flow;

import java.util.Collection;

import org.jspecify.annotations.Nullable;

/**
 * Rows from any {@link Iterable}, taken only as fast as they are processed. Each run asks
 * for a new iterator, and uses it on a thread of its own. A {@link Collection} is
 * iterated again if a transaction has to be redone, so do not change it during a run.
 *
 * @param <T> the type of the rows
 */
public final class MemorySource<T> extends Source<T> {

	private final Iterable<?> elements;

	private final boolean ofMessages;

	private MemorySource(Iterable<?> elements, boolean ofMessages) {
		this.elements = elements;
		this.ofMessages = ofMessages;
	}

	/**
	 * Gives rows without keys. They are one partition, so workers overlap only under
	 * {@link Ordering#NONE}.
	 * @param <T> the type of the rows
	 * @param rows the rows; {@code null} is counted as skipped
	 * @return the source
	 */
	public static <T> MemorySource<T> of(Iterable<? extends @Nullable T> rows) {
		return new MemorySource<>(rows, false);
	}

	/**
	 * Gives rows with keys and headers, and tombstones.
	 * @param <T> the type of the rows
	 * @param messages the messages
	 * @return the source
	 */
	public static <T> MemorySource<T> ofMessages(Iterable<Message<T>> messages) {
		return new MemorySource<>(messages, true);
	}

	@Override
	public String name() {
		return "memory";
	}

	/**
	 * Gives what this source was made of.
	 * @return its rows, or its messages if it {@link #holdsMessages() holds messages}
	 */
	public Iterable<?> elements() {
		return this.elements;
	}

	public boolean holdsMessages() {
		return this.ofMessages;
	}

}
