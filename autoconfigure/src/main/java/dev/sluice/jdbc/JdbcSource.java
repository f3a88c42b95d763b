package dev.sluice.jdbc;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import javax.sql.DataSource;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.internal.Require;
import dev.sluice.serde.JsonMapping;

/**
 * A query as a source. It is read in pages, in the order of a unique key, so memory does
 * not grow with the table. Immutable, thread-safe and reusable.
 * <p>
 * With a group id, or as a stream, it goes on after the last key that was read. It never
 * passes a row whose transaction commits late, and refuses to run where it could.
 *
 * @param <T> the type of the rows
 */
public final class JdbcSource<T> extends SourceConnector<T> {

	private final QuerySettings settings;

	private final @Nullable SluiceRuntime runtime;

	private JdbcSource(QuerySettings settings, @Nullable SluiceRuntime runtime) {
		this.settings = settings;
		this.runtime = runtime;
	}

	/**
	 * Starts a source of dynamic rows, with a field for each column.
	 * @param dataSource the database
	 * @return the builder
	 */
	public static Builder<JsonNode> builder(DataSource dataSource) {
		return builder(dataSource, JsonNode.class);
	}

	/**
	 * Starts a source of typed rows. Columns match properties whatever their case style.
	 * {@code byte[]} and {@code String} rows hold the JSON of a dynamic row.
	 * @param <T> the type of the rows
	 * @param dataSource the database
	 * @param type their class
	 * @return the builder
	 */
	public static <T> Builder<T> builder(DataSource dataSource, Class<T> type) {
		return new Builder<>(dataSource, type);
	}

	/**
	 * Starts a source of rows of a generic type.
	 * @param <T> the type of the rows, which the caller vouches for
	 * @param dataSource the database
	 * @param type their type
	 * @return the builder
	 */
	public static <T> Builder<T> builder(DataSource dataSource, Type type) {
		return new Builder<>(dataSource, type);
	}

	/** Gives the group id, or {@code query} if there is none. */
	@Override
	public String name() {
		return Objects.requireNonNullElse(this.settings.groupId(), "query");
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.runtime;
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		return OwnConnection.call(this.settings.dataSource(), "run the query of source " + name(),
				(connection) -> new QueryReader<>(this.settings, context, connection));
	}

	/**
	 * Collects a source's settings. {@link #query} and {@link #orderBy} are required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> {

		private final DataSource dataSource;

		private final Type type;

		private @Nullable String query;

		private List<@Nullable Object> arguments = List.of();

		private List<String> orderBy = List.of();

		private List<String> key = List.of();

		private @Nullable String groupId;

		private int pageSize = 2500;

		private Duration pollInterval = Duration.ofMillis(500);

		private Duration openTransactionTimeout = Duration.ofSeconds(30);

		private boolean rowsCommitInOrder;

		private String offsetsTable = OffsetsTable.DEFAULT_NAME;

		private InitializeSchema initializeSchema = InitializeSchema.EMBEDDED;

		private @Nullable JsonMapping mapping;

		private @Nullable SluiceRuntime runtime;

		private Builder(DataSource dataSource, Type type) {
			this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
			this.type = Objects.requireNonNull(type, "type");
		}

		/**
		 * Sets the query. Sluice adds the order and the pages around it.
		 * @param sql a select without {@code order by} or {@code limit}
		 * @param arguments a value for each {@code ?}
		 * @return this builder
		 */
		public Builder<T> query(String sql, @Nullable Object... arguments) {
			this.query = StringUtils.trimTrailingCharacter(Require.text(sql, "query").strip(), ';');
			this.arguments = Arrays.asList(arguments.clone());
			return this;
		}

		/**
		 * Names the columns by which the rows are read, in rising order. Together they
		 * must be unique and never null, and should have an index.
		 * @param columns columns of the query's result
		 * @return this builder
		 */
		public Builder<T> orderBy(String... columns) {
			this.orderBy = names(columns, "orderBy");
			return this;
		}

		/**
		 * Gives each record a key: one column as text, or several as a JSON object.
		 * @param columns columns of the query's result; by default records have no key
		 * @return this builder
		 */
		public Builder<T> key(String... columns) {
			this.key = names(columns, "key");
			return this;
		}

		private static List<String> names(String[] columns, String option) {
			return Stream.of(columns).map((column) -> Require.text(column, option).strip()).toList();
		}

		/**
		 * Names the position, from which each run goes on. A destination with
		 * transactions commits it with the rows. For any other it is kept in a table of
		 * the source's own database.
		 * @param groupId by default there is none, and each run reads all rows
		 * @return this builder
		 */
		public Builder<T> groupId(String groupId) {
			this.groupId = Require.text(groupId, "groupId");
			return this;
		}

		/**
		 * Bounds the rows of one page. Wide rows make smaller pages by themselves.
		 * @param rows by default 2,500
		 * @return this builder
		 */
		public Builder<T> pageSize(int rows) {
			this.pageSize = Require.positive(rows, "pageSize");
			return this;
		}

		/**
		 * Sets how often a stream looks for new rows.
		 * @param interval by default 500 milliseconds
		 * @return this builder
		 */
		public Builder<T> pollInterval(Duration interval) {
			this.pollInterval = Require.positive(interval, "pollInterval");
			return this;
		}

		/**
		 * Sets how long the source waits for open transactions that may still commit
		 * earlier rows. After that a run fails, and a stream warns and waits on.
		 * @param timeout by default 30 seconds
		 * @return this builder
		 */
		public Builder<T> openTransactionTimeout(Duration timeout) {
			this.openTransactionTimeout = Require.positive(timeout, "openTransactionTimeout");
			return this;
		}

		/**
		 * Vouches that no row ever commits after one with a higher key, because the table
		 * no longer changes or has a single writer. The source then keeps a position on
		 * any key and database. A row that breaks this promise is never read.
		 * @param inOrder by default false
		 * @return this builder
		 */
		public Builder<T> rowsCommitInOrder(boolean inOrder) {
			this.rowsCommitInOrder = inOrder;
			return this;
		}

		/**
		 * Names the table in which the source keeps a position that no destination does,
		 * as {@link JdbcDestination.Builder#offsetsTable} names it.
		 * @param table by default {@code sluice_offsets}, which stands for
		 * {@code sluice_positions}
		 * @return this builder
		 */
		public Builder<T> offsetsTable(String table) {
			this.offsetsTable = OffsetsTable.checkedName(table);
			return this;
		}

		/**
		 * Says where a run creates that table when it is needed and missing.
		 * @param mode by default {@link InitializeSchema#EMBEDDED}
		 * @return this builder
		 */
		public Builder<T> initializeSchema(InitializeSchema mode) {
			this.initializeSchema = mode;
			return this;
		}

		/**
		 * Chooses the mapper for typed rows.
		 * @param mapping by default the application's
		 * @return this builder
		 */
		public Builder<T> mapping(JsonMapping mapping) {
			this.mapping = mapping;
			return this;
		}

		/**
		 * Names the runtime that owns the runs, and gives them its listeners and mapper.
		 * @param runtime by default {@link SluiceRuntime#current()}
		 * @return this builder
		 */
		public Builder<T> runtime(SluiceRuntime runtime) {
			this.runtime = runtime;
			return this;
		}

		/**
		 * Builds the source, and opens no connection.
		 * @return the source
		 */
		public JdbcSource<T> build() {
			if (this.query == null || this.orderBy.isEmpty()) {
				throw new IllegalArgumentException(
						"A JdbcSource needs query(..), and orderBy(..) with a unique key such as the id");
			}
			return new JdbcSource<>(new QuerySettings(this.dataSource, this.type, this.mapping, this.query,
					this.arguments, this.orderBy, this.key, this.groupId, this.pageSize, this.pollInterval,
					this.openTransactionTimeout, this.rowsCommitInOrder, this.offsetsTable, this.initializeSchema),
					this.runtime);
		}

	}

}
