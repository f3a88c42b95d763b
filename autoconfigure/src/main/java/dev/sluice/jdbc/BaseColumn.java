package dev.sluice.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

import org.postgresql.PGResultSetMetaData;

import dev.sluice.flow.SluiceException;

/**
 * The column of a table from which a query's column comes unchanged.
 *
 * @param schema the table's schema, or its database on MySQL
 * @param table the table, or empty if the query computes the column
 * @param name the column's name in that table
 */
record BaseColumn(String schema, String table, String name) {

	/**
	 * Finds where the order columns come from, and refuses those that cannot be a key.
	 */
	static List<BaseColumn> ofOrder(KeysetQuery query, String sql, OwnConnection connection) throws SQLException {
		List<BaseColumn> found = new ArrayList<>();
		// Around a subquery, H2 and MySQL no longer say where a column comes from.
		try (PreparedStatement statement = query.prepare(connection.jdbc(), sql, List.of())) {
			ResultSetMetaData result = statement.getMetaData();
			for (QueryColumn column : query.order) {
				found.add(of(query.dialect, result, column.index()));
			}
		}
		for (int i = 0; i < found.size(); i++) {
			QueryColumn column = query.order.get(i);
			if (Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE).contains(column.sqlType())
					|| (query.dialect != Dialect.POSTGRESQL && found.get(i).isEnum(connection))) {
				throw new SluiceException("Column " + column.field() + " cannot be in orderBy, because comparing a "
						+ "floating-point or enum column with one of its values may lose rows. Order by the id.");
			}
		}
		return found;
	}

	private static BaseColumn of(Dialect dialect, ResultSetMetaData result, int index) throws SQLException {
		if (dialect == Dialect.POSTGRESQL) {
			return Postgres.of(result, index);
		}
		String schema = dialect.isMySqlFamily() ? result.getCatalogName(index) : result.getSchemaName(index);
		return new BaseColumn(Objects.requireNonNullElse(schema, ""),
				Objects.requireNonNullElse(result.getTableName(index), ""), result.getColumnName(index));
	}

	// MySQL and H2 sort an enum or a set by its number, but compare it as text.
	private boolean isEnum(OwnConnection connection) throws SQLException {
		return !connection
			.query("select 1 from information_schema.columns where table_schema = ? and table_name = ?"
					+ " and column_name = ? and lower(data_type) in ('enum', 'set')", (row, number) -> true,
					this.schema, this.table, this.name)
			.isEmpty();
	}

	/** Is loaded only where PostgreSQL's driver is. */
	private static final class Postgres {

		static BaseColumn of(ResultSetMetaData result, int index) throws SQLException {
			PGResultSetMetaData postgres = result.unwrap(PGResultSetMetaData.class);
			return new BaseColumn(postgres.getBaseSchemaName(index), postgres.getBaseTableName(index),
					postgres.getBaseColumnName(index));
		}

	}

}
