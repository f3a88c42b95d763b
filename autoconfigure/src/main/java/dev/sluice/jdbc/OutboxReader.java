package dev.sluice.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;

/**
 * Reads an outbox one batch at a time, while it holds the lease. The next batch is read
 * when the last is committed and removed, so the table always holds what is left to do. A
 * record's offset is its id, which stays the same if a transaction is done again.
 */
final class OutboxReader implements Reader<byte[], byte[]> {

	private static final Logger logger = LoggerFactory.getLogger(OutboxReader.class);

	private static final Partition PARTITION = new Partition("outbox", 0);

	private static final long LONGEST_POLL = Duration.ofMillis(100).toNanos();

	private static final int SMALLEST_LIMIT = 100;

	/**
	 * The brokers finish a transaction just after they have acknowledged its commit. If
	 * the next one begins before that, they hold it back for 20 ms.
	 */
	private static final long PAUSE_AFTER_COMMIT = Duration.ofMillis(2).toNanos();

	private final OutboxTable table;

	private final long pollInterval;

	private final long standbyInterval;

	private final CommitSignal commits;

	private final ReadContext context;

	private final long highestId;

	private final RelayLease lease;

	private boolean relaying;

	private boolean ended;

	/** The records of the batch that are still in the table. */
	private List<Message<byte[]>> unpublished = List.of();

	private @Nullable Position removed;

	/** Ends each batch with an offset that no record and no other batch has. */
	private long batchEnd = Long.MAX_VALUE;

	private int limit = OutboxTable.MAX_BATCH_ROWS;

	private long backlog;

	private long commitsSeen;

	private long nextRead = System.nanoTime();

	private long pausedUntil = this.nextRead;

	OutboxReader(OutboxTable table, OutboxSource.Timing timing, CommitSignal commits, ReadContext context) {
		this.table = table;
		this.pollInterval = timing.pollInterval().toNanos();
		this.standbyInterval = Math.min(this.pollInterval, timing.takeoverTimeout().toNanos() / 2);
		this.commits = commits;
		this.context = context;
		this.highestId = context.bounded() ? context.runState(OutboxReader.class, table::highestId) : Long.MAX_VALUE;
		this.lease = new RelayLease(table, timing.takeoverTimeout(), context);
	}

	@Override
	public List<Batch<byte[]>> poll() {
		this.lease.check();
		if (!this.unpublished.isEmpty() || !awaitTurn()) {
			return List.of();
		}
		LockSupport.parkNanos(this.pausedUntil - System.nanoTime());
		this.commitsSeen = this.commits.commits();
		this.nextRead = System.nanoTime() + this.pollInterval;
		if (!this.relaying && !takeOver()) {
			this.nextRead = System.nanoTime() + this.standbyInterval;
			// A run that ends waits until any relay has published the records of its
			// start.
			this.ended = this.context.bounded() && isPublishedByOthers();
			return List.of();
		}
		return read();
	}

	private boolean awaitTurn() {
		long wait = Math.min(this.nextRead - System.nanoTime(), LONGEST_POLL);
		// Commits are no reason for a standby to look at the lease.
		if (!this.relaying) {
			LockSupport.parkNanos(wait);
			return wait < LONGEST_POLL;
		}
		return this.commits.awaitMoreThan(this.commitsSeen, wait) || wait < LONGEST_POLL;
	}

	private boolean isPublishedByOthers() {
		long lowest = this.table.lowestId();
		return lowest == 0 || lowest > this.highestId;
	}

	private boolean takeOver() {
		if (!this.lease.tryAcquire()) {
			return false;
		}
		// This fences the relay before, which may have died between its commit and its
		// delete.
		Position stored = this.context.restore(Set.of(PARTITION)).get(PARTITION);
		if (stored != null) {
			remove(stored);
		}
		logger.atLevel(this.context.bounded() ? Level.DEBUG : Level.INFO)
			.log("This instance now relays outbox {}", this.table.name);
		this.relaying = true;
		return true;
	}

	private List<Batch<byte[]>> read() {
		OutboxTable.Rows rows = this.table.readOldest(this.highestId, this.limit);
		List<Message<byte[]>> records = rows.records();
		this.unpublished = records;
		// Large records make small batches, and then few sizes need to be looked up.
		this.limit = rows.full() ? Math.min(OutboxTable.MAX_BATCH_ROWS, SMALLEST_LIMIT + 2 * records.size())
				: OutboxTable.MAX_BATCH_ROWS;
		this.backlog = (rows.full() && !records.isEmpty()) ? Math.max(0,
				Math.min(this.highestId, this.table.highestId()) - records.get(records.size() - 1).origin().offset())
				: 0;
		if (rows.full() || !records.isEmpty() || this.context.bounded()) {
			this.nextRead = System.nanoTime();
		}
		this.ended = this.context.bounded() && records.isEmpty() && !rows.full();
		return records.isEmpty() ? List.of() : List.of(new Batch<>(PARTITION, records, this.batchEnd--));
	}

	@Override
	public State state() {
		if (this.ended) {
			return State.ENDED;
		}
		return this.unpublished.isEmpty() ? State.READING : State.WAITING;
	}

	@Override
	public Position positionAt(Partition partition, long offset) {
		return PublishedRows
			.of(this.unpublished.stream().takeWhile((record) -> record.origin().offset() < offset).toList())
			.toPosition();
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		Position position = checkpoint.positions().get(PARTITION);
		if (position != null && !position.equals(this.removed)) {
			this.pausedUntil = System.nanoTime() + PAUSE_AFTER_COMMIT;
			int count = remove(position);
			this.unpublished = List.copyOf(this.unpublished.subList(count, this.unpublished.size()));
			this.removed = position;
		}
	}

	private int remove(Position position) {
		PublishedRows published = PublishedRows.from(position);
		if (!published.ids().isEmpty()) {
			this.table.delete(published);
		}
		return published.ids().size();
	}

	@Override
	public void keepAlive() {
		this.lease.check();
	}

	@Override
	public Message<byte[]> decode(Message<byte[]> record) {
		return record;
	}

	@Override
	public byte[] bytesOf(byte[] value) {
		return value;
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	public String groupId() {
		return "outbox-" + this.lease.outboxId();
	}

	@Override
	public boolean standsBy() {
		return true;
	}

	@Override
	public OptionalLong unread() {
		return OptionalLong.of(this.backlog);
	}

	@Override
	public void close() {
		this.lease.close();
	}

}
