package dev.sluice.batch;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ParseException;

import dev.sluice.flow.Blame;
import dev.sluice.flow.Message;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonMapping;

/**
 * A source's reader, driven by a step's thread. The reader fixes the end and belongs to
 * the group; the step decides when rows are finished.
 *
 * @param <R> the values as read
 * @param <T> the rows
 */
final class OpenSource<R, T> implements ReadContext, AutoCloseable {

	private static final long KEEP_ALIVE = Duration.ofSeconds(1).toNanos();

	private final ReadingPlace<R> place = new ReadingPlace<>();

	private final Reader<R, T> reader;

	private long lastPoll = System.nanoTime();

	private @Nullable SluiceException failure;

	@SuppressWarnings("unchecked") // R only ever goes back to the reader that gave it.
	OpenSource(Source<T> source) {
		this.reader = (Reader<R, T>) source.open(this);
	}

	/** Gives the next row, or null at the end. */
	@Nullable T next() {
		for (Message<R> record = nextRecord(); record != null; record = nextRecord()) {
			Message<T> row = decode(record);
			if (row != null && !row.isTombstone()) {
				return row.value();
			}
		}
		return null;
	}

	private @Nullable Message<R> nextRecord() {
		try {
			if (this.failure == null && System.nanoTime() - this.lastPoll > KEEP_ALIVE) {
				this.lastPoll = System.nanoTime();
				this.reader.keepAlive();
			}
			while (this.failure == null && this.place.peek() == null && hasMore()) {
				this.reader.poll().forEach(this.place::add);
				this.lastPoll = System.nanoTime();
			}
		}
		catch (RuntimeException ex) {
			// What a failed poll had fetched is unknown, so no retry may read on.
			this.failure = Faults.asFailure(ex);
		}
		if (this.failure != null) {
			throw this.failure;
		}
		return this.place.peek();
	}

	private boolean hasMore() {
		Reader.State state = this.reader.state();
		// Other members wait for this one's commit, which an open chunk would hold up.
		if (state == Reader.State.WAITING && !this.place.hasOpenRecords()) {
			commitUpTo(position());
			return true;
		}
		return state == Reader.State.READING;
	}

	private @Nullable Message<T> decode(Message<R> record) {
		try {
			Message<T> row = this.reader.decode(record);
			this.place.advance();
			return row;
		}
		catch (RuntimeException ex) {
			String message = "Cannot read the record at " + record.origin() + ": " + Faults.describe(ex);
			Blame blame = Faults.blame(ex);
			if (blame == Blame.RECORD) {
				this.place.advance();
				throw new ParseException(message, ex);
			}
			// The record stays the next one, whether the step retries or skips.
			throw (blame == Blame.OUTAGE) ? new OutageException(message, ex) : new SluiceException(message, ex);
		}
	}

	long position() {
		return this.place.position();
	}

	/** A commit that a rebalance is in the way of is made good by the next. */
	void commitUpTo(long position) {
		this.place.finishUpTo(position);
		Group group = this.reader.group();
		if (group != null && this.failure == null) {
			group.commit(this.place.committable());
		}
	}

	@Override
	public boolean bounded() {
		return true;
	}

	@Override
	public boolean stopping() {
		return Thread.currentThread().isInterrupted();
	}

	@Override
	public long taken() {
		return this.place.taken();
	}

	@Override
	public Map<Partition, Long> takeOver(Set<Partition> partitions) {
		return Map.of();
	}

	@Override
	public void handOver(Duration patience) {
		this.place.release();
	}

	@Override
	public void missed(long offsets) {
		// The reader has logged the gap, and a step has no count for it.
	}

	@Override
	public void lost(SluiceException cause) {
		this.failure = cause;
	}

	@Override
	public void close() {
		this.reader.close();
	}

	private final Map<Object, Object> state = new ConcurrentHashMap<>();

	@Override
	public JsonMapping mapping() {
		return SluiceRuntime.current().mapping();
	}

	@Override
	@SuppressWarnings("unchecked")
	public <S> S runState(Object key, Supplier<S> initial) {
		return (S) this.state.computeIfAbsent(key, (unused) -> initial.get());
	}

	@Override
	public String runName() {
		return "batch";
	}

}
