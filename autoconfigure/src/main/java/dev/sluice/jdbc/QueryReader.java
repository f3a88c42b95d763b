package dev.sluice.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonFormat;
import dev.sluice.serde.JsonMapping;

/**
 * Reads a query page by page, on a connection that it borrows for each. Rows are held as
 * JSON until they are decoded.
 *
 * @param <T> the type of the rows
 */
final class QueryReader<T> implements Reader<byte[], T> {

	private static final long LONGEST_POLL = Duration.ofMillis(100).toNanos();

	private static final long MAX_PAGE_BYTES = 4 << 20;

	private static final int FIRST_PAGE_ROWS = 32;

	private static final int PAGE_GROWTH = 16;

	private final QuerySettings settings;

	private final ReadContext context;

	private final KeysetQuery query;

	private final Partition partition;

	private final @Nullable OpenInserts inserts;

	private final ReadLimit limits;

	private final JsonFormat<T> format;

	private final RowJson json;

	/**
	 * The key up to which rows are read. A bounded run keeps its first for all sessions.
	 */
	private final AtomicReference<@Nullable List<String>> limit;

	private @Nullable RowOffsets offsets;

	private @Nullable SourcePositionTable ownPositions;

	private @Nullable List<String> lastKey;

	private int pageRows;

	private boolean ended;

	QueryReader(QuerySettings settings, ReadContext context, OwnConnection connection) throws SQLException {
		this.settings = settings;
		this.context = context;
		connection.requireCommittedReads();
		this.query = new KeysetQuery(settings, connection.jdbc());
		BaseColumn key = BaseColumn.ofOrder(this.query, settings.query(), connection).get(0);
		this.partition = new Partition(key.table().isEmpty() ? "query" : key.table(), 0);
		boolean keepsPosition = settings.groupId() != null || !context.bounded();
		this.inserts = (keepsPosition && !settings.rowsCommitInOrder()) ? OpenInserts.of(this.query, key, connection)
				: null;
		this.query.requireNoNullKey(connection.jdbc());
		this.limits = new ReadLimit(this.query, this.inserts, settings, context);
		this.limit = context.bounded()
				? context.<AtomicReference<@Nullable List<String>>>runState(QueryReader.class, AtomicReference::new)
				: new AtomicReference<>();
		JsonMapping mapping = Objects.requireNonNullElseGet(settings.mapping(), context::mapping);
		this.format = JsonFormat.of(settings.rowType(), mapping);
		this.json = new RowJson(this.query.columns, settings.key(), this.format.rowClass(), mapping);
		this.pageRows = Math.min(FIRST_PAGE_ROWS, settings.pageSize());
	}

	@Override
	public List<Batch<byte[]>> poll() {
		RowOffsets numbers = (this.offsets != null) ? this.offsets : restore();
		this.context.firstUnfinished(this.partition).ifPresent(numbers::forgetBefore);
		long wait = (this.limit.get() == null) ? this.limits.nanosUntilDue() : 0;
		if (wait > 0) {
			LockSupport.parkNanos(Math.min(wait, LONGEST_POLL));
			return List.of();
		}
		List<Message<byte[]>> records = call((connection) -> read(connection, numbers));
		this.ended = this.ended || (this.context.bounded() && this.limit.get() == null && !this.limits.isHeldUp());
		return records.isEmpty() ? List.of() : List.of(new Batch<>(this.partition, records, offsetAfter(records)));
	}

	private RowOffsets restore() {
		Position stored = this.context.restore(Set.of(this.partition)).get(this.partition);
		String group = this.settings.groupId();
		boolean keepsItsOwn = group != null && !this.context.storesPositions();
		if (keepsItsOwn && this.context.isDryRun()) {
			stored = new PositionsTable(this.settings.dataSource(), this.settings.offsetsTable())
				.peek(this, Set.of(this.partition))
				.get(this.partition);
		}
		else if (group != null && keepsItsOwn) {
			this.ownPositions = new SourcePositionTable(this.settings, group, this.partition);
			stored = this.ownPositions.claim();
		}
		QueryPosition start = (stored != null) ? QueryPosition.from(stored, this.query.order) : QueryPosition.BEGINNING;
		List<String> key = start.key();
		this.lastKey = (key != null) ? call((connection) -> checked(connection, key)) : null;
		this.offsets = RowOffsets.of(this.query, this.partition.name(), start);
		return this.offsets;
	}

	private List<String> checked(OwnConnection connection, List<String> restored) throws SQLException {
		this.query.requireUnique(connection.jdbc(), restored);
		if (this.inserts != null) {
			long position = Long.parseLong(restored.get(0));
			if (this.inserts.lastId().orElse(position) < position
					&& this.query.highestKey(connection.jdbc(), List.of(String.valueOf(position - 1))) == null) {
				throw new SluiceException(
						"The stored position is after id " + position + ", but table " + this.partition.name()
								+ " has not given out that id. It was emptied or restored, and its new rows "
								+ "would be passed. Use a new group id, or move its sequence past the position.");
			}
		}
		return restored;
	}

	private List<Message<byte[]>> read(OwnConnection connection, RowOffsets numbers) throws SQLException {
		if (this.limit.get() == null) {
			this.limit.set(this.limits.next(connection, this.lastKey));
		}
		List<String> upTo = this.limit.get();
		if (upTo == null) {
			return List.of();
		}
		Page page = connection.inTransaction((same) -> this.query.readPage(same.jdbc(), this.lastKey, upTo,
				this.pageRows, (rows) -> toPage(rows, numbers)));
		if (page.full()) {
			this.lastKey = Objects.requireNonNull(numbers.before(offsetAfter(page.records())).key());
			this.query.requireUnique(connection.jdbc(), this.lastKey);
		}
		else if (this.context.bounded()) {
			this.ended = true;
		}
		else {
			this.lastKey = upTo;
			this.limit.set(null);
		}
		return page.records();
	}

	private Page toPage(ResultSet rows, RowOffsets numbers) throws SQLException {
		List<Message<byte[]>> records = new ArrayList<>();
		long bytes = 0;
		while (bytes < MAX_PAGE_BYTES && rows.next()) {
			byte[] value = this.json.valueOf(rows);
			records
				.add(new Message<>(numbers.add(rows), Message.NO_TIMESTAMP, this.json.keyOf(rows), value, List.of()));
			bytes += value.length;
		}
		boolean full = records.size() == this.pageRows || bytes >= MAX_PAGE_BYTES;
		if (full) {
			long fitting = Math.max(1, MAX_PAGE_BYTES * records.size() / bytes);
			this.pageRows = (int) Math.min(this.settings.pageSize(),
					Math.min(fitting, (long) PAGE_GROWTH * records.size()));
		}
		return new Page(records, full);
	}

	private static long offsetAfter(List<Message<byte[]>> records) {
		return records.get(records.size() - 1).origin().offset() + 1;
	}

	private <R> R call(OwnConnection.Work<R> work) {
		return OwnConnection.call(this.settings.dataSource(), "read the rows of " + this.partition.name(), work);
	}

	@Override
	public State state() {
		return this.ended ? State.ENDED : State.READING;
	}

	@Override
	public @Nullable Message<T> decode(Message<byte[]> record) {
		T row = this.format.read(record.value());
		return (row != null) ? record.withValue(row) : null;
	}

	@Override
	public byte[] bytesOf(byte[] value) {
		return value;
	}

	@Override
	public long sizeOf(Message<byte[]> record) {
		return record.value().length;
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	public Position positionAt(Partition partition, long offset) {
		RowOffsets numbers = Objects.requireNonNull(this.offsets);
		numbers.forgetBefore(offset);
		return numbers.before(offset).toPosition(this.query.order);
	}

	@Override
	public @Nullable String groupId() {
		return this.settings.groupId();
	}

	@Override
	public OptionalLong unread() {
		boolean caughtUp = this.ended || (!this.context.bounded() && this.limit.get() == null);
		return caughtUp ? OptionalLong.of(0) : OptionalLong.empty();
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		Position position = checkpoint.positions().get(this.partition);
		if (this.ownPositions != null && position != null) {
			this.ownPositions.save(position);
		}
	}

	/** The rows of one query, and whether more may follow below the limit. */
	private record Page(List<Message<byte[]>> records, boolean full) {
	}

}
