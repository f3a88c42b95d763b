package dev.sluice.jdbc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;

import dev.sluice.flow.BatchSink;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.internal.Require;
import dev.sluice.serde.JsonMapping;

/**
 * A database as a destination. Rows and the source's offsets commit in one database
 * transaction, and each run resumes from those offsets: every record is written exactly
 * once. Immutable, thread-safe and reusable.
 *
 * @param <T> the type of the rows
 */
public final class JdbcDestination<T> implements DestinationConnector<T> {

	private final JdbcSettings<T> settings;

	private JdbcDestination(JdbcSettings<T> settings) {
		this.settings = settings;
	}

	public static <T> Builder<T> builder(DataSource dataSource) {
		return new Builder<>(dataSource);
	}

	/**
	 * Creates the offsets table unless it exists.
	 * @param dataSource the database
	 * @param table the table's name
	 */
	public static void createOffsetsTable(DataSource dataSource, String table) {
		new OffsetsTable(dataSource, OffsetsTable.checkedName(table)).ensure(InitializeSchema.ALWAYS);
	}

	@Override
	public void checkCaller() {
		CallerTransactionCheck.run(this.settings.dataSource());
	}

	@Override
	public Writer<T> open(WriteContext context) {
		if (context.groupId() != null) {
			context.destinationsOn(resource()).forEach(this::requireSameOffsetsTable);
		}
		RowWriter<T, ?> rows = this.settings.rowWriter().apply(context.mapping());
		return JdbcTransaction.joinOrOpen(this.settings, context).writerOf(rows);
	}

	/** Otherwise the order of the links would decide where the position is looked for. */
	private void requireSameOffsetsTable(DestinationConnector<?> neighbour) {
		String table = this.settings.offsetsTable();
		if (neighbour instanceof JdbcDestination<?> other && !other.settings.offsetsTable().equals(table)) {
			throw new SluiceException("Two JdbcDestinations on one data source have different offsets tables, " + table
					+ " and " + other.settings.offsetsTable() + ", but a network keeps its position in one. "
					+ "Give both the same offsetsTable(..). If the network has run before, "
					+ "choose the table that holds its group's position, or records may be skipped or repeated.");
		}
	}

	@Override
	public StoredPositions storedPositions(Reader<?, ?> source) {
		return new StoredPositions(JdbcTransaction.RANK,
				(partitions) -> StateTable.of(this.settings, source).peek(source, partitions));
	}

	@Override
	public Object resource() {
		return this.settings.dataSource();
	}

	/**
	 * Collects a destination's settings. One of {@link #table}, {@link #sql} and
	 * {@link #writer} is required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> {

		private final DataSource dataSource;

		private @Nullable String table;

		private List<String> key = List.of();

		private @Nullable String version;

		private boolean changeEvents;

		private boolean insertOnly;

		private final Map<String, Function<? super Message<T>, ?>> computed = new LinkedHashMap<>();

		private @Nullable String sql;

		private @Nullable Function<? super T, ?> parameters;

		private @Nullable BatchSink<T> writer;

		private @Nullable PlatformTransactionManager transactionManager;

		private String offsetsTable = OffsetsTable.DEFAULT_NAME;

		private InitializeSchema initializeSchema = InitializeSchema.EMBEDDED;

		private long batchSize = Long.MAX_VALUE;

		private Builder(DataSource dataSource) {
			this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
		}

		/**
		 * Keeps a table in step with the source: a row is inserted or replaces the one
		 * with its key, and a tombstone deletes. The columns, their types and the key
		 * come from the database, which must be PostgreSQL, MySQL, MariaDB or H2.
		 * @param table its name without quotes, which may have a schema
		 * @return this builder
		 */
		public Builder<T> table(String table) {
			this.table = Require.text(table, "table");
			return this;
		}

		/**
		 * Names the columns that identify a row of the {@link #table}.
		 * @param columns those of a unique index; by default the primary key
		 * @return this builder
		 */
		public Builder<T> key(String... columns) {
			Require.positive(columns.length, "the number of key columns");
			this.key = Stream.of(columns).map((column) -> Require.text(column, "key")).toList();
			return this;
		}

		/**
		 * Keeps an older row from replacing a newer one in the {@link #table}. The older
		 * row is counted as skipped.
		 * @param column a number or a time that never falls from one version to the next
		 * @return this builder
		 */
		public Builder<T> version(String column) {
			this.version = Require.text(column, "version");
			return this;
		}

		/**
		 * Reads the rows as Debezium's change events, and applies them to the
		 * {@link #table}.
		 * @param changeEvents by default false
		 * @return this builder
		 */
		public Builder<T> changeEvents(boolean changeEvents) {
			this.changeEvents = changeEvents;
			return this;
		}

		/**
		 * Only adds rows to the {@link #table}, which then needs no key. A duplicate is a
		 * bad record, and tombstones are skipped.
		 * @param insertOnly by default false
		 * @return this builder
		 */
		public Builder<T> insertOnly(boolean insertOnly) {
			this.insertOnly = insertOnly;
			return this;
		}

		/**
		 * Fills a column of the {@link #table} from a function, in place of a field. The
		 * function of a key column is also called for tombstones.
		 * @param name the column
		 * @param value gives its value, which is converted as a field's would be
		 * @return this builder
		 */
		public Builder<T> column(String name, Function<? super Message<T>, ? extends @Nullable Object> value) {
			this.computed.put(Require.text(name, "column"), Objects.requireNonNull(value, "value"));
			return this;
		}

		/**
		 * Runs a statement for each row, in batches. A parameter such as {@code :total}
		 * or {@code :customer.id} names a component, property or public field of the row,
		 * a key of a map, or a field of a {@code JsonNode}.
		 * @param sql an insert, upsert or any other update
		 * @return this builder
		 */
		public Builder<T> sql(String sql) {
			this.sql = Require.text(sql, "sql");
			return this;
		}

		/**
		 * Takes the statement's parameters from something other than the row itself.
		 * @param parameters gives a map, a {@code SqlParameterSource} or any object
		 * @return this builder
		 */
		public Builder<T> parameters(Function<? super T, ?> parameters) {
			this.parameters = parameters;
			return this;
		}

		/**
		 * Runs your own code in place of a statement. It runs inside the transaction,
		 * which {@code JdbcClient}, {@code JdbcTemplate} and {@code @Transactional}
		 * methods join. For JPA, set the {@link #transactionManager} too.
		 * @param writer takes each batch of rows
		 * @return this builder
		 */
		public Builder<T> writer(BatchSink<T> writer) {
			this.writer = writer;
			return this;
		}

		/**
		 * Sets the transaction manager for the code given to {@link #writer}.
		 * @param manager one that covers the data source; by default a plain JDBC one
		 * @return this builder
		 */
		public Builder<T> transactionManager(PlatformTransactionManager manager) {
			this.transactionManager = manager;
			return this;
		}

		/**
		 * Names the table that holds a topic's offsets. The positions of other sources
		 * are in {@code sluice_positions}, or in a table of this name with
		 * {@code _positions} after it. A network's destinations on one data source must
		 * all name the same table.
		 * @param table by default {@code sluice_offsets}; it may have a schema
		 * @return this builder
		 */
		public Builder<T> offsetsTable(String table) {
			this.offsetsTable = OffsetsTable.checkedName(table);
			return this;
		}

		/**
		 * Says where a run creates the offsets table when it is missing.
		 * @param mode by default {@link InitializeSchema#EMBEDDED}
		 * @return this builder
		 */
		public Builder<T> initializeSchema(InitializeSchema mode) {
			this.initializeSchema = mode;
			return this;
		}

		/**
		 * Commits after this number of source records.
		 * @param batchSize by default a bounded run is one transaction
		 * @return this builder
		 */
		public Builder<T> batchSize(long batchSize) {
			this.batchSize = Require.positive(batchSize, "batchSize");
			return this;
		}

		/**
		 * Builds the destination, and opens no connection.
		 * @return the destination
		 */
		public JdbcDestination<T> build() {
			// A statement needs no transaction manager of the application's. Plain JDBC
			// has savepoints, with which a bad row is found fastest.
			return new JdbcDestination<>(new JdbcSettings<>(this.dataSource, rowWriter(),
					(this.writer != null) ? this.transactionManager : null, this.offsetsTable, this.initializeSchema,
					this.batchSize));
		}

		private Function<JsonMapping, RowWriter<T, ?>> rowWriter() {
			if (Stream.of(this.table, this.sql, this.writer).filter(Objects::nonNull).count() != 1) {
				throw new IllegalArgumentException(
						"A JdbcDestination needs either table(..), sql(..) or writer(..), and only one of them");
			}
			if (this.parameters != null && this.sql == null) {
				throw new IllegalArgumentException("parameters(..) needs sql(..). " + ((this.table != null)
						? "With table(..), use column(..)" : "A writer(..) gets the rows themselves"));
			}
			if (this.table != null) {
				return tableWriter(this.table);
			}
			if (!this.key.isEmpty() || this.version != null || this.changeEvents || this.insertOnly
					|| !this.computed.isEmpty()) {
				throw new IllegalArgumentException(
						"key(..), version(..), changeEvents(..), insertOnly(..) and column(..) need table(..)");
			}
			if (this.sql != null) {
				NamedStatement statement = NamedStatement.parse(this.sql);
				Function<? super T, ?> parameterSource = this.parameters;
				return (mapping) -> new SqlRowWriter<>(statement, parameterSource, mapping);
			}
			BatchSink<T> sink = Objects.requireNonNull(this.writer);
			return (mapping) -> new SinkRowWriter<>(sink);
		}

		private Function<JsonMapping, RowWriter<T, ?>> tableWriter(String name) {
			TableSettings<T> settings = new TableSettings<>(name, this.key, this.version, this.changeEvents,
					this.insertOnly, new LinkedHashMap<>(this.computed));
			return (mapping) -> new TableRowWriter<>(SyncedTable.read(this.dataSource, settings), settings, mapping);
		}

	}

}
