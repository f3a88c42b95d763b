package dev.sluice.jdbc;

import java.util.Objects;
import java.util.function.Function;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;

import dev.sluice.flow.BatchSink;
import dev.sluice.flow.spi.DestinationConnector;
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
		RowWriter<T, ?> rows = this.settings.rowWriter().apply(context.mapping());
		return new JdbcWriter<>(rows, JdbcTransaction.joinOrOpen(this.settings, context));
	}

	@Override
	public Object resource() {
		return this.settings.dataSource();
	}

	/**
	 * Collects a destination's settings. Either {@link #sql} or {@link #writer} is
	 * required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> {

		private final DataSource dataSource;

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
		 * {@code _positions} after it.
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
			if (this.sql != null && this.writer == null) {
				NamedStatement statement = NamedStatement.parse(this.sql);
				Function<? super T, ?> parameterSource = this.parameters;
				return (mapping) -> new SqlRowWriter<>(statement, parameterSource, mapping);
			}
			if (this.writer != null && this.sql == null) {
				BatchSink<T> sink = this.writer;
				return (mapping) -> new SinkRowWriter<>(sink);
			}
			throw new IllegalArgumentException("A JdbcDestination needs either sql(..) or writer(..), and not both");
		}

	}

}
