package dev.sluice.flow;

import java.util.Collection;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.sluice.flow.internal.MemoryReader;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Rows from any {@link Iterable}, taken only as fast as they are processed. Each run asks
 * for a new iterator, and uses it on a thread of its own.
 *
 * @param <T> the type of the rows
 */
public final class MemorySource<T> extends Source<T> {

	private final Supplier<Iterator<Message<Object>>> messages;

	private final Iterable<?> elements;

	private MemorySource(Iterable<?> elements, Supplier<Iterator<Message<Object>>> messages) {
		this.elements = elements;
		this.messages = messages;
	}

	/**
	 * Gives rows without keys. They are one partition, so workers overlap only under
	 * {@link Ordering#NONE}.
	 * @param <T> the type of the rows
	 * @param rows the rows; {@code null} is counted as skipped
	 * @return the source
	 */
	public static <T> MemorySource<T> of(Iterable<? extends @Nullable T> rows) {
		return over(rows, (row) -> Message.of((row != null) ? row : MemoryReader.NULL_ROW));
	}

	/**
	 * Gives rows with keys and headers, and tombstones.
	 * @param <T> the type of the rows
	 * @param messages the messages
	 * @return the source
	 */
	public static <T> MemorySource<T> ofMessages(Iterable<Message<T>> messages) {
		return over(messages,
				(message) -> message.isTombstone() ? message.asTombstone() : message.withValue(message.value()));
	}

	private static <E extends @Nullable Object, T> MemorySource<T> over(Iterable<E> elements,
			Function<E, Message<Object>> wrap) {
		return new MemorySource<>(elements, () -> new Iterator<>() {

			private final Iterator<E> iterator = elements.iterator();

			@Override
			public boolean hasNext() {
				return this.iterator.hasNext();
			}

			@Override
			public Message<Object> next() {
				return wrap.apply(this.iterator.next());
			}

		});
	}

	@Override
	public String name() {
		return "memory";
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		return new MemoryReader<>(name(), this.messages.get(),
				(this.elements instanceof Collection<?> all) ? all.size() : -1);
	}

}
