package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages from an iterator.
 *
 * @param <T> the type of the rows
 */
public final class MemoryReader<T> implements Reader<Object, T> {

	/** Stands for a null row, because a message without a value is a tombstone. */
	public static final Object NULL_ROW = new Object();

	// An object's size cannot be known. This keeps some thousands of them in flight.
	private static final int ASSUMED_SIZE = 4096;

	private static final int BATCH_BYTES = 1 << 21;

	private static final long LINGER = Duration.ofMillis(10).toNanos();

	private final Partition partition;

	private final Iterator<Message<Object>> messages;

	private long next = 1;

	private boolean ended;

	public MemoryReader(String name, Iterator<Message<Object>> messages) {
		this.partition = new Partition(name, Origin.ROWS);
		this.messages = messages;
	}

	@Override
	public List<Batch<Object>> poll() {
		List<Message<Object>> rows = new ArrayList<>();
		long start = System.nanoTime();
		long bytes = 0;
		while (bytes < BATCH_BYTES && (rows.isEmpty() || System.nanoTime() - start < LINGER)) {
			if (!this.messages.hasNext()) {
				this.ended = true;
				break;
			}
			Message<Object> row = this.messages.next().at(this.partition.at(this.next++));
			rows.add(row);
			bytes += sizeOf(row);
		}
		return List.of(new Batch<>(this.partition, rows, this.next));
	}

	@Override
	public State state() {
		return this.ended ? State.ENDED : State.READING;
	}

	@Override
	public int sizeOf(Message<Object> record) {
		Object row = record.isTombstone() ? null : record.value();
		if (row instanceof byte[] bytes) {
			return bytes.length + 256;
		}
		return (row instanceof CharSequence text) ? text.length() + 256 : ASSUMED_SIZE;
	}

	@Override
	@SuppressWarnings("unchecked") // MemorySource's factories take only rows of type T.
	public @Nullable Message<T> decode(Message<Object> record) {
		return (!record.isTombstone() && record.value() == NULL_ROW) ? null : (Message<T>) record;
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	public byte[] bytesOf(Object value) {
		return (value instanceof byte[] bytes) ? bytes : JsonMapping.standard().codec(Object.class).write(value);
	}

}
