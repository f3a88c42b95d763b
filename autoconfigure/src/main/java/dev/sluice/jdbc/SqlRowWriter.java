package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlTypeValue;
import org.springframework.jdbc.core.StatementCreatorUtils;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.serde.JsonMapping;

/**
 * Runs the user's statement for each row. Values are bound, and never become SQL.
 *
 * @param <T> the type of the rows
 */
final class SqlRowWriter<T> implements RowWriter<T, SqlRow> {

	private final NamedStatement statement;

	private final boolean countsRows;

	private final List<Parameter> parameters;

	private final @Nullable PostgresBulkInsert bulk;

	private final @Nullable Function<? super T, ?> parameterSource;

	private volatile List<Class<?>> lastClasses = List.of();

	private boolean dialectKnown;

	private @Nullable MySqlUuids mySqlUuids;

	SqlRowWriter(NamedStatement statement, @Nullable Function<? super T, ?> parameterSource, JsonMapping mapping) {
		this.statement = statement;
		this.countsRows = statement.countsRows();
		this.parameters = statement.parameters().stream().map((name) -> new Parameter(name, mapping)).toList();
		this.parameterSource = parameterSource;
		this.bulk = PostgresBulkInsert.of(statement.sql());
	}

	@Override
	public @Nullable SqlRow encode(Message<T> message) {
		if (message.isTombstone()) {
			return null;
		}
		T row = message.value();
		Object source = (this.parameterSource != null) ? this.parameterSource.apply(row) : row;
		if (source == null) {
			throw new InvalidRowException("The function given to parameters(..) returned null");
		}
		@Nullable Object[] values = new Object[this.parameters.size()];
		boolean found = false;
		for (int i = 0; i < values.length; i++) {
			Object value = this.parameters.get(i).valueIn(source);
			if (!(value instanceof Absent)) {
				values[i] = value;
				found = true;
			}
		}
		if (!found) {
			// This counts towards maxBadInARow, because the SQL may be misspelled.
			throw new RowRefusedException("The row has none of the SQL's parameters ("
					+ this.statement.parameters().stream().distinct().collect(Collectors.joining(", :", ":", ")")));
		}
		List<Class<?>> likely = this.lastClasses;
		SqlRow encoded = SqlRow.of(values, likely);
		if (!encoded.classes().equals(likely)) {
			this.lastClasses = encoded.classes();
		}
		boolean copied = this.bulk != null && this.bulk.isCopying() && BulkTypes.areListed(encoded.classes());
		return copied ? encoded.asCopyLine() : encoded;
	}

	@Override
	public long size(SqlRow row) {
		return row.size();
	}

	@Override
	public boolean concurrent() {
		return this.parameterSource == null;
	}

	@Override
	public String sql() {
		return this.statement.sql();
	}

	@Override
	public int write(Connection connection, List<SqlRow> rows) throws SQLException {
		OptionalInt inserted = (this.bulk != null) ? this.bulk.write(connection, rows) : OptionalInt.empty();
		return inserted.isPresent() ? rows.size() - inserted.getAsInt() : writeEach(connection, rows);
	}

	@Override
	public void examine(Connection connection, SqlRow row, SuspectColumns suspects) throws SQLException {
		suspects.examine(connection, sql(), row.values());
	}

	private int writeEach(Connection connection, List<SqlRow> rows) throws SQLException {
		try (PreparedStatement prepared = connection.prepareStatement(sql())) {
			for (SqlRow row : rows) {
				@Nullable Object[] values = row.values();
				for (int i = 0; i < values.length; i++) {
					bind(prepared, i + 1, (values[i] instanceof UUID id) ? uuid(connection, i, id) : values[i]);
				}
				prepared.addBatch();
			}
			int[] counts = prepared.executeBatch();
			return this.countsRows ? (int) IntStream.of(counts).filter((count) -> count == 0).count() : 0;
		}
	}

	private Object uuid(Connection connection, int parameter, UUID value) throws SQLException {
		if (!this.dialectKnown) {
			Dialect dialect = Dialect.find(connection);
			this.mySqlUuids = (dialect != null && dialect.isMySqlFamily()) ? new MySqlUuids(connection, sql()) : null;
			this.dialectKnown = true;
		}
		return (this.mySqlUuids != null) ? this.mySqlUuids.convert(parameter, value) : value;
	}

	// Spring logs each value at TRACE, so it binds only those that need its conversions.
	private static void bind(PreparedStatement prepared, int index, @Nullable Object value) throws SQLException {
		if (value instanceof String text) {
			prepared.setString(index, text);
		}
		else if (value instanceof Number || value instanceof Boolean || value instanceof Temporal
				|| value instanceof UUID) {
			prepared.setObject(index, value);
		}
		else {
			StatementCreatorUtils.setParameterValue(prepared, index, SqlTypeValue.TYPE_UNKNOWN, value);
		}
	}

}
