package dev.sluice.jdbc;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * Commits a session's rows and positions in one database. All destinations on one data
 * source share an instance, whatever the order of their links.
 */
final class JdbcTransaction implements Transaction, PositionStore {

	/** A database wins over a topic, because its positions never expire. */
	static final int RANK = 100;

	private final @Nullable Reader<?, ?> reader;

	private final @Nullable String group;

	private final StateTable table;

	private final LockLimits limits = new LockLimits(LockLimits.IDLE_TIMEOUT);

	private final LocalTransaction local;

	private final DatabaseThread thread;

	private final RecordWriter writer;

	private final StatementEvidence evidence;

	private final DeferredConstraints deferred;

	private final RecordBatcher batcher;

	private Map<Partition, Position> moved = Map.of();

	private long batchSize = Long.MAX_VALUE;

	private JdbcTransaction(JdbcSettings<?> settings, WriteContext context) {
		this.reader = context.reader();
		this.group = context.groupId();
		this.table = StateTable.of(settings, this.reader);
		if (this.group != null) {
			this.table.ensure(settings.initializeSchema());
		}
		this.local = new LocalTransaction(settings.dataSource(), this.limits);
		this.thread = new DatabaseThread(context.threads("database"));
		this.writer = new RecordWriter(this.local, this.thread, context);
		this.evidence = new StatementEvidence(this.writer, !context.bounded());
		this.deferred = new DeferredConstraints(this.writer, this.evidence,
				context.runState(List.of(DeferredConstraints.class, settings), DeferredConstraints.RunState::new));
		this.batcher = new RecordBatcher(this.writer, this.evidence, this.deferred, context);
		join(settings);
		this.thread.repeat(this.limits.keepAliveInterval(), this.local::keepAlive);
	}

	static JdbcTransaction joinOrOpen(JdbcSettings<?> settings, WriteContext context) {
		for (Transaction other : context.transactions()) {
			if (other instanceof JdbcTransaction jdbc && jdbc.join(settings)) {
				return jdbc;
			}
		}
		return new JdbcTransaction(settings, context);
	}

	private boolean join(JdbcSettings<?> settings) {
		boolean joined = this.local.share(settings.dataSource(), settings.transactionManager());
		if (joined) {
			this.batchSize = Math.min(this.batchSize, settings.batchSize());
		}
		return joined;
	}

	/** Returns the writer that queues a destination's rows for this transaction. */
	<T> Writer<T> writerOf(RowWriter<T, ?> rows) {
		this.limits.add(rows);
		return new JdbcWriter<>(rows, this);
	}

	RecordBatcher batcher() {
		return this.batcher;
	}

	@Override
	public PositionStore positions() {
		return this;
	}

	@Override
	public int rank() {
		return RANK;
	}

	@Override
	public long batchSize() {
		return Math.min(this.batchSize, this.writer.maxRecordsPerTransaction());
	}

	@Override
	public Map<Partition, Position> load(Set<Partition> partitions) {
		String groupId = Objects.requireNonNull(this.group);
		if (this.table instanceof PositionsTable positions) {
			// The database thread may have a transaction open, whose rollback would undo
			// the claim.
			return positions.claim(groupId, partitions);
		}
		return this.thread.call("read the stored offsets",
				() -> this.table.read(groupId, Objects.requireNonNull(this.reader), partitions));
	}

	@Override
	public void revise(Revision revision) {
		if (this.table instanceof PositionsTable positions) {
			positions.revise(Objects.requireNonNull(this.group), revision);
		}
	}

	@Override
	public void store(Map<Partition, Position> positions) {
		this.moved = positions;
	}

	@Override
	public void prepare(Checkpoint checkpoint) {
		this.evidence.checkBeforeCommit();
		this.deferred.checkBeforeCommit();
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		Map<Partition, Position> positions = this.moved;
		this.moved = Map.of();
		WriteFailure refusal = this.writer.commit(() -> {
			if (this.group != null && !positions.isEmpty()) {
				this.local.begin();
				this.table.store(this.group, positions);
			}
		});
		if (refusal != null) {
			throw this.deferred.commitRefused(refusal);
		}
		this.deferred.committed();
	}

	@Override
	public void abort() {
		if (!this.local.isClosed()) {
			this.local.close();
			this.thread.close(this.local::rollBack, this.local::discardConnection);
		}
	}

}
