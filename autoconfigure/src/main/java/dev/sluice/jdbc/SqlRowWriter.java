package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.SqlParameter;
import org.springframework.jdbc.core.SqlTypeValue;
import org.springframework.jdbc.core.StatementCreatorUtils;
import org.springframework.jdbc.core.namedparam.EmptySqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;
import org.springframework.jdbc.datasource.DataSourceUtils;

/**
 * Runs the user's statement for each row. Values are bound, and never become SQL.
 *
 * @param <T> the type of the rows
 */
final class SqlRowWriter<T> implements RowWriter<T, SqlRow> {

	private final DataSource dataSource;

	private final String sql;

	private final List<Parameter> parameters;

	private final @Nullable PostgresInsert bulk;

	private final @Nullable Function<? super T, ?> holderOf;

	private volatile List<Class<?>> lastClasses = List.of();

	SqlRowWriter(DataSource dataSource, String sql, @Nullable Function<? super T, ?> holderOf) {
		ParsedSql parsed = NamedParameterUtils.parseSqlStatement(sql);
		this.dataSource = dataSource;
		this.sql = NamedParameterUtils.substituteNamedParameters(parsed, null);
		this.parameters = NamedParameterUtils.buildSqlParameterList(parsed, EmptySqlParameterSource.INSTANCE)
			.stream()
			.map(SqlParameter::getName)
			.map((name) -> new Parameter(Objects.requireNonNull(name)))
			.toList();
		this.holderOf = holderOf;
		this.bulk = PostgresInsert.of(this.sql);
		if (this.parameters.isEmpty()) {
			throw new IllegalArgumentException(
					"The SQL has no named parameter. Write :total, not ?, for a row's total");
		}
	}

	@Override
	public SqlRow encode(T row) {
		Object holder = (this.holderOf != null) ? this.holderOf.apply(row) : row;
		@Nullable Object[] values = new Object[this.parameters.size()];
		for (int i = 0; i < values.length; i++) {
			values[i] = this.parameters.get(i).valueIn(holder);
		}
		List<Class<?>> likely = this.lastClasses;
		SqlRow encoded = SqlRow.of(values, likely);
		if (!encoded.classes().equals(likely)) {
			this.lastClasses = encoded.classes();
		}
		return encoded;
	}

	@Override
	public boolean concurrent() {
		return this.holderOf == null;
	}

	@Override
	public void write(List<SqlRow> rows) throws SQLException {
		Connection connection = DataSourceUtils.getConnection(this.dataSource);
		try {
			if (this.bulk == null || !this.bulk.write(connection, rows)) {
				writeEach(connection, rows);
			}
		}
		finally {
			DataSourceUtils.releaseConnection(connection, this.dataSource);
		}
	}

	private void writeEach(Connection connection, List<SqlRow> rows) throws SQLException {
		try (PreparedStatement statement = connection.prepareStatement(this.sql)) {
			for (SqlRow row : rows) {
				@Nullable Object[] values = row.values();
				for (int i = 0; i < values.length; i++) {
					StatementCreatorUtils.setParameterValue(statement, i + 1, SqlTypeValue.TYPE_UNKNOWN, values[i]);
				}
				statement.addBatch();
			}
			statement.executeBatch();
		}
	}

}
