package dev.sluice.flow.spi;

import java.time.Duration;

import dev.sluice.flow.Message;
import org.jspecify.annotations.Nullable;

/**
 * A writer that batches its rows. It takes no tombstones.
 *
 * @param <T> the type of the rows
 * @param <E> what they are encoded to
 */
public abstract class BatchingWriter<T, E> extends Batcher<E> implements Writer<T> {

	protected BatchingWriter(WriteContext context, int size, Duration maxWait) {
		super(context, size, maxWait);
	}

	protected abstract E encode(T row);

	@Override
	public final @Nullable Output prepare(Message<T> message) {
		if (message.isTombstone()) {
			return null;
		}
		E row = encode(message.value());
		return (ack) -> add(row, ack);
	}

}
