package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;

/**
 * Reads a {@link MemorySource}. Its iterator is the user's code and may block, so that
 * has a thread of its own.
 *
 * @param <T> the type of the rows
 */
final class MemoryReader<T> implements Reader<Object, T> {

	private static final String KIND = "memory";

	/** Stands for a null row, because a message without a value is a tombstone. */
	private static final Object NULL_ROW = new Object();

	private static final int READ_AHEAD_ROWS = 512;

	private static final int READ_AHEAD_BYTES = 1 << 21;

	private final MemorySource<T> source;

	private final ReadContext context;

	private final Partition partition;

	private @Nullable Thread feeder;

	private List<Message<Object>> rows = new ArrayList<>();

	private long bytes;

	private long next = 1;

	private long polledUpTo = 1;

	private boolean exhausted;

	private @Nullable Throwable failure;

	private boolean ended;

	MemoryReader(MemorySource<T> source, ReadContext context) {
		this.source = source;
		this.context = context;
		this.partition = new Partition(source.name(), 0);
	}

	private Thread startFeeder() {
		Position restored = this.context.restore(Set.of(this.partition)).get(this.partition);
		long first = (restored != null) ? Long.parseLong(restored.field("row")) : 1;
		this.next = first;
		// The session does not wait for this thread, as an iterator may block for good.
		Thread thread = SessionThreads.daemons(this.context.runName(), "rows").newThread(() -> feed(first));
		thread.start();
		return thread;
	}

	private void feed(long first) {
		Throwable thrown = null;
		try {
			Iterator<?> elements = this.source.elements().iterator();
			for (long row = 1; elements.hasNext(); row++) {
				Object element = elements.next();
				if (row >= first) {
					add(messageOf(element).at(Origin.ofRow(this.partition.name(), row)));
				}
			}
		}
		catch (Throwable ex) {
			thrown = ex;
		}
		synchronized (this) {
			this.failure = thrown;
			this.exhausted = true;
			notifyAll();
		}
	}

	private Message<Object> messageOf(@Nullable Object element) {
		return this.source.holdsMessages()
				? Node.typed((Message<?>) Objects.requireNonNull(element, "A message is null"))
				: Message.of((element != null) ? element : NULL_ROW);
	}

	private void add(Message<Object> row) throws InterruptedException {
		long size = sizeOf(row);
		synchronized (this) {
			this.rows.add(row);
			this.next++;
			this.bytes += size;
			if (isFull()) {
				notifyAll();
			}
			while (isFull()) {
				wait();
			}
		}
		if (Thread.interrupted()) {
			throw new InterruptedException();
		}
	}

	private boolean isFull() {
		return this.rows.size() >= READ_AHEAD_ROWS || this.bytes >= READ_AHEAD_BYTES;
	}

	@Override
	@SuppressWarnings("WaitNotInLoop") // It only lets rows gather, and may find none.
	public synchronized List<Batch<Object>> poll() {
		if (this.feeder == null) {
			this.feeder = startFeeder();
		}
		try {
			if (!this.exhausted && !isFull()) {
				wait(10);
			}
		}
		catch (InterruptedException ex) {
			throw Failures.wrap(ex);
		}
		if (this.failure != null) {
			throw Failures.wrap(this.failure);
		}
		List<Message<Object>> taken = this.rows;
		this.rows = new ArrayList<>();
		this.bytes = 0;
		this.polledUpTo = this.next;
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
		return (this.source.elements() instanceof Collection<?> all)
				? OptionalLong.of(Math.max(0, all.size() - this.polledUpTo + 1)) : OptionalLong.empty();
	}

	@Override
	public Position positionAt(Partition unused, long offset) {
		return new Position(KIND, 1, Map.of("row", String.valueOf(offset)));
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
		return (value instanceof byte[] raw) ? raw : this.context.mapping().codec(Object.class).write(value);
	}

	@Override
	public void close() {
		if (this.feeder != null) {
			this.feeder.interrupt();
		}
	}

}
