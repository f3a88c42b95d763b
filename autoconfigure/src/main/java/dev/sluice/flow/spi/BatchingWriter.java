package dev.sluice.flow.spi;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;

/**
 * A writer that gathers its rows into batches. It takes no tombstones.
 *
 * @param <T> the type of the rows
 * @param <E> what they are encoded to
 */
public abstract class BatchingWriter<T, E> extends Batcher<E> implements Writer<T> {

	protected BatchingWriter(WriteContext context, int size, Duration maxWait) {
		super(context, size, maxWait);
	}

	/**
	 * Encodes a row. Workers may call this at once.
	 * @param row the row
	 * @return what is kept of it until its batch is written
	 */
	protected abstract E encodeRow(T row);

	@Override
	public final @Nullable Output encode(Message<T> message) {
		if (message.isTombstone()) {
			return null;
		}
		E row = encodeRow(message.value());
		return new Output() {

			@Override
			public void write(Ack ack) {
				add(row, ack);
			}

			@Override
			public long size() {
				return RowSizes.of(row);
			}

		};
	}

}
