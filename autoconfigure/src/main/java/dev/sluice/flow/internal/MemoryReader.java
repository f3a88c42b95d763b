package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages from an iterator. That is the user's code and may block, so it has a
 * thread of its own.
 *
 * @param <T> the type of the rows
 */
public final class MemoryReader<T> implements Reader<Object, T> {

	/** Stands for a null row, because a message without a value is a tombstone. */
	public static final Object NULL_ROW = new Object();

	// An object's size cannot be known. This keeps some thousands of them in flight.
	private static final int ASSUMED_SIZE = 4096;

	private static final int READ_AHEAD_BYTES = 1 << 21;

	private final Partition partition;

	private final Thread feeder;

	private List<Message<Object>> rows = new ArrayList<>();

	private long bytes;

	private long next = 1;

	private boolean exhausted;

	private @Nullable Throwable failure;

	private boolean ended;

	/** How many rows are still to be polled; negative if that is unknown. */
	private long unread;

	public MemoryReader(String name, Iterator<Message<Object>> messages, long size) {
		this.unread = size;
		this.partition = new Partition(name, Origin.ROWS);
		this.feeder = Threads.daemons(name, "rows").newThread(() -> feed(messages));
		this.feeder.start();
	}

	private void feed(Iterator<Message<Object>> messages) {
		Throwable thrown = null;
		try {
			while (!Thread.currentThread().isInterrupted() && messages.hasNext()) {
				add(messages.next());
			}
		}
		catch (InterruptedException | RuntimeException | Error ex) {
			thrown = ex;
		}
		synchronized (this) {
			this.failure = thrown;
			this.exhausted = true;
			notifyAll();
		}
	}

	private synchronized void add(Message<Object> row) throws InterruptedException {
		this.rows.add(row.at(this.partition.at(this.next++)));
		this.bytes += sizeOf(row);
		if (this.bytes >= READ_AHEAD_BYTES) {
			notifyAll();
		}
		while (this.bytes >= READ_AHEAD_BYTES) {
			wait();
		}
	}

	@Override
	@SuppressWarnings("WaitNotInLoop") // It only lets rows gather, and may find none.
	public synchronized List<Batch<Object>> poll() {
		try {
			if (!this.exhausted && this.bytes < READ_AHEAD_BYTES) {
				wait(10);
			}
		}
		catch (InterruptedException ex) {
			throw Faults.asFailure(ex);
		}
		if (this.failure != null) {
			throw Faults.asFailure(this.failure);
		}
		List<Message<Object>> taken = this.rows;
		this.rows = new ArrayList<>();
		this.bytes = 0;
		this.unread -= taken.size();
		this.ended = this.exhausted;
		notifyAll();
		return List.of(new Batch<>(this.partition, taken, this.next));
	}

	@Override
	public State state() {
		return this.ended ? State.ENDED : State.READING;
	}

	@Override
	public OptionalLong unread() {
		return (this.unread >= 0) ? OptionalLong.of(this.unread) : OptionalLong.empty();
	}

	@Override
	public int sizeOf(Message<Object> record) {
		Object row = record.isTombstone() ? null : record.value();
		if (row instanceof byte[] raw) {
			return raw.length + 256;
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
		return (value instanceof byte[] raw) ? raw : JsonMapping.standard().codec(Object.class).write(value);
	}

	@Override
	public void close() {
		this.feeder.interrupt();
	}

}
