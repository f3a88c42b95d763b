package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.CommitDeferredException;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;

/**
 * A source for a caller that takes records one by one on its own thread, and says later
 * up to where they are finished. It polls and tracks them as a run does.
 *
 * @param <T> the type of the rows
 */
public final class PullSession<T> extends StandaloneContext implements ReadContext, AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(PullSession.class);

	private final Reader<Object, Object> reader;

	private final SourcePoller poller;

	private final InFlightRecords inFlight;

	private final Positions positions;

	/** The records that the caller has yet to take. */
	private final Deque<InFlightRecord> waiting = new ArrayDeque<>();

	/**
	 * The records that the caller has taken and not finished, each with its mark.
	 */
	private final Deque<Taken> open = new ArrayDeque<>();

	private final Map<Partition, Long> lastTaken = new HashMap<>();

	private long taken;

	private long finished;

	private @Nullable SluiceException failure;

	@SuppressWarnings("unchecked") // Values only go back to their own reader.
	public PullSession(Source<T> source) {
		super(source.runtime(), List.of());
		this.reader = (Reader<Object, Object>) Connectors.of(source).open(this);
		this.poller = new SourcePoller(this.reader, () -> Long.MAX_VALUE);
		this.inFlight = new InFlightRecords(this.poller, Long.MAX_VALUE, Long.MAX_VALUE, () -> {
		});
		this.positions = new Positions(this.reader);
	}

	/**
	 * Waits for the next record, and leaves it the next until {@link #advance()}.
	 * @return where it was read, or {@code null} at the source's end
	 */
	public @Nullable Origin peek() {
		try {
			if (this.failure == null) {
				this.poller.keepAliveIfDue();
			}
			while (this.failure == null && !hasWaiting() && hasMore()) {
				this.poller.poll();
			}
		}
		catch (RuntimeException ex) {
			// What a failed poll had fetched is unknown, so no retry may read on.
			this.failure = Failures.wrap(ex);
		}
		if (this.failure != null) {
			throw this.failure;
		}
		return this.waiting.isEmpty() ? null : this.waiting.element().origin;
	}

	private boolean hasWaiting() {
		if (this.poller.hasBatches()) {
			this.inFlight.admit(Long.MAX_VALUE).forEach((slice) -> Collections.addAll(this.waiting, slice));
		}
		// After a rebalance the reader repeats what the caller has taken and not
		// finished.
		while (!this.waiting.isEmpty() && this.waiting.element().origin.offset() <= this.lastTaken
			.getOrDefault(this.waiting.element().slice.partition(), -1L)) {
			begin(this.waiting.remove());
		}
		return !this.waiting.isEmpty();
	}

	private boolean hasMore() {
		Reader.State state = this.reader.state();
		// Other instances wait for this one's commit, which unfinished records would hold
		// up.
		if (state == Reader.State.WAITING && this.finished == this.taken) {
			commitUpTo(this.taken);
			return true;
		}
		return state == Reader.State.READING;
	}

	/**
	 * Decodes the next record.
	 * @return its message, or {@code null} for a null row
	 */
	public @Nullable Message<T> decode() {
		Message<Object> message = this.reader.decode(this.waiting.element().message());
		return (message != null) ? Node.typed(message) : null;
	}

	/** Takes the next record. */
	public void advance() {
		InFlightRecord record = this.waiting.remove();
		this.taken++;
		this.lastTaken.put(record.slice.partition(), record.origin.offset());
		begin(record);
	}

	private void begin(InFlightRecord record) {
		record.begin();
		record.dropMessage();
		this.open.add(new Taken(record, this.taken));
	}

	/**
	 * Marks the present place.
	 * @return a number that stands for all records that were taken so far
	 */
	public long mark() {
		return this.taken;
	}

	/**
	 * Commits the records up to a mark. A commit that a rebalance is in the way of is
	 * made up for by the next.
	 * @param mark what {@link #mark()} gave
	 */
	public void commitUpTo(long mark) {
		this.finished = Math.max(this.finished, mark);
		while (!this.open.isEmpty() && this.open.element().mark() <= this.finished) {
			this.open.remove().record().release();
		}
		this.inFlight.collect();
		if (this.failure == null) {
			Checkpoint checkpoint = this.positions.checkpointAt(this.inFlight.committable(), true);
			try {
				this.reader.prepare(checkpoint);
				this.reader.commit(checkpoint);
			}
			catch (CommitDeferredException ex) {
				logger.debug("The commit is left to the next chunk", ex);
			}
		}
	}

	@Override
	public boolean stopping() {
		return Thread.currentThread().isInterrupted();
	}

	@Override
	public long taken() {
		return this.taken + this.waiting.size() + ((this.poller != null) ? this.poller.waiting() : 0);
	}

	@Override
	public Map<Partition, Position> restore(Set<Partition> partitions) {
		this.positions.forget();
		return Map.of();
	}

	/**
	 * Forgets every offset: another instance may move a partition on before it comes
	 * back, and an old offset would then rewind the group.
	 */
	@Override
	public void revoke(Duration patience) {
		if (this.inFlight != null) {
			this.inFlight.giveBackTails();
			this.open.forEach((each) -> each.record().abandon());
			this.open.clear();
			this.waiting.clear();
			this.inFlight.collect();
			this.inFlight.clear();
			this.reader.revoke();
		}
	}

	@Override
	public void missed(long records) {
		// The reader has logged the gap, and Spring Batch has no count for it.
	}

	@Override
	public void lost(SluiceException cause) {
		this.failure = cause;
	}

	@Override
	public void close() {
		this.reader.close();
	}

	private record Taken(InFlightRecord record, long mark) {
	}

}
