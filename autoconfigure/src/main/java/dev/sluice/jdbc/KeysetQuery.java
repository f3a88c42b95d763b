package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.support.JdbcUtils;

import dev.sluice.flow.SluiceException;

/**
 * The statements around a user's query that read it in the order of a key. A key is the
 * text of each order column, which is also how a position stores it.
 */
final class KeysetQuery {

	/** So many rows at most wait in the driver. */
	private static final int FETCH_SIZE = 500;

	final Dialect dialect;

	final List<QueryColumn> columns;

	final List<QueryColumn> order;

	private final QuerySettings settings;

	private final String from;

	private final List<String> quoted;

	private final int fetchSize;

	KeysetQuery(QuerySettings settings, Connection connection) throws SQLException {
		this.settings = settings;
		this.dialect = Dialect.of(connection, "JdbcSource");
		// The query may end with a comment.
		this.from = " from (\n" + settings.query() + "\n) sluice_query where ";
		// MySQL's driver streams a result only for this value.
		this.fetchSize = connection.getMetaData().getDriverName().startsWith("MySQL") ? Integer.MIN_VALUE
				: Math.min(FETCH_SIZE, settings.pageSize());
		boolean upperCase = connection.getMetaData().storesUpperCaseIdentifiers();
		this.columns = run(connection, "select *" + this.from + "1 = 0", List.of(),
				(rows) -> QueryColumn.allOf(rows.getMetaData(), upperCase));
		this.order = settings.orderBy()
			.stream()
			.map((name) -> QueryColumn.require(this.columns, name, "orderBy"))
			.toList();
		this.quoted = this.order.stream().map((column) -> this.dialect.quote(column.label())).toList();
	}

	/** Refuses rows that no comparison with a key would find. */
	void requireNoNullKey(Connection connection) throws SQLException {
		for (int i = 0; i < this.order.size(); i++) {
			if (run(connection, "select 1" + this.from + this.quoted.get(i) + " is null limit 1", List.of(),
					ResultSet::next)) {
				throw nullKey(this.order.get(i));
			}
		}
	}

	static SluiceException nullKey(QueryColumn column) {
		return new SluiceException("Column " + column.field() + " of orderBy is null in some rows, which no page "
				+ "would hold. Order by columns that are never null, or leave those rows out of the query.");
	}

	/** Refuses a key that several rows have, as the database compares them. */
	void requireUnique(Connection connection, List<String> key) throws SQLException {
		String equal = this.quoted.stream().map((column) -> column + " = ?").collect(Collectors.joining(" and "));
		if (run(connection, "select 1" + this.from + equal + " limit 1 offset 1", values(key), ResultSet::next)) {
			throw duplicateKey();
		}
	}

	SluiceException duplicateKey() {
		return new SluiceException(
				"Several rows have the same " + QueryColumn.names(this.order) + ", so going on after "
						+ "one of them would lose the others. Add a unique column to orderBy, such as the id.");
	}

	/** Returns the highest key, or null if none is higher than the given one. */
	@Nullable List<String> highestKey(Connection connection, @Nullable List<String> after) throws SQLException {
		List<Object> values = new ArrayList<>();
		String sql = "select *" + this.from + compare(">", after, values) + " order by "
				+ String.join(" desc, ", this.quoted) + " desc limit 1";
		return run(connection, sql, values, (rows) -> rows.next() ? List.of(keyOf(rows)) : List.<List<String>>of())
			.stream()
			.findFirst()
			.orElse(null);
	}

	<R> R readPage(Connection connection, @Nullable List<String> after, List<String> upTo, int limit,
			ResultReader<R> reader) throws SQLException {
		List<Object> values = new ArrayList<>();
		String sql = "select *" + this.from + compare(">", after, values) + " and " + compare("<=", upTo, values)
				+ " order by " + String.join(", ", this.quoted) + " limit " + limit;
		return run(connection, sql, values, reader);
	}

	List<String> keyOf(ResultSet row) throws SQLException {
		String[] key = new String[this.order.size()];
		for (int i = 0; i < key.length; i++) {
			QueryColumn column = this.order.get(i);
			if (row.getObject(column.index()) == null) {
				throw nullKey(column);
			}
			key[i] = column.isBinary() ? HexFormat.of().formatHex(row.getBytes(column.index())) : (isNumber(column)
					? row.getBigDecimal(column.index()).toPlainString() : row.getString(column.index()));
		}
		return List.of(key);
	}

	private boolean isNumber(QueryColumn column) {
		return column.isInteger() || column.sqlType() == Types.BIGINT || column.sqlType() == Types.DECIMAL
				|| column.sqlType() == Types.NUMERIC || (this.dialect.isMySqlFamily()
						&& (column.sqlType() == Types.BIT || column.sqlType() == Types.BOOLEAN));
	}

	private String compare(String operator, @Nullable List<String> key, List<Object> bound) {
		if (key == null) {
			return "1 = 1";
		}
		List<Object> values = values(key);
		if (this.dialect == Dialect.POSTGRESQL) {
			bound.addAll(values);
			return "(" + String.join(", ", this.quoted) + ") " + operator + " (?" + ", ?".repeat(values.size() - 1)
					+ ")";
		}
		// The others use no index for a comparison of rows.
		StringBuilder sql = new StringBuilder();
		int last = values.size() - 1;
		for (int i = 0; i < last; i++) {
			sql.append("(%1$s %2$s= ? and (%1$s %2$s ? or ".formatted(this.quoted.get(i), operator.charAt(0)));
			bound.addAll(List.of(values.get(i), values.get(i)));
		}
		bound.add(values.get(last));
		return sql + this.quoted.get(last) + " " + operator + " ?" + "))".repeat(last);
	}

	private List<Object> values(List<String> key) {
		return IntStream.range(0, key.size()).mapToObj((i) -> value(this.order.get(i), key.get(i))).toList();
	}

	private Object value(QueryColumn column, String text) {
		if (column.isInteger()) {
			return Long.valueOf(text);
		}
		if (column.isBinary()) {
			return HexFormat.of().parseHex(text);
		}
		if (isNumber(column)) {
			return new BigDecimal(text);
		}
		// PostgreSQL reads text of no declared type as the column's type.
		return (this.dialect == Dialect.POSTGRESQL) ? new SqlParameterValue(Types.OTHER, text) : text;
	}

	/** Prepares a statement that holds the user's query, and binds its arguments. */
	PreparedStatement prepare(Connection connection, String sql, List<Object> more) throws SQLException {
		PreparedStatement statement = connection.prepareStatement(sql);
		try {
			new ArgumentPreparedStatementSetter(
					Stream.<@Nullable Object>concat(this.settings.arguments().stream(), more.stream()).toArray())
				.setValues(statement);
			return statement;
		}
		catch (SQLException | RuntimeException ex) {
			JdbcUtils.closeStatement(statement);
			throw ex;
		}
	}

	private <R> R run(Connection connection, String sql, List<Object> values, ResultReader<R> reader)
			throws SQLException {
		try (PreparedStatement statement = prepare(connection, sql, values)) {
			statement.setFetchSize(this.fetchSize);
			try (ResultSet rows = statement.executeQuery()) {
				return reader.read(rows);
			}
		}
	}

	/** Reads a whole result. */
	@FunctionalInterface
	interface ResultReader<R> {

		R read(ResultSet rows) throws SQLException;

	}

}
