package dev.sluice.jdbc;

import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

/**
 * Inserts rows into PostgreSQL with one statement that takes an array for each column.
 * Unlike {@code COPY}, it applies casts and a conflict clause.
 */
final class ArrayInsert {

	private ArrayInsert() {
	}

	/**
	 * Writes the rows.
	 * @param target the table and its list of columns, as SQL
	 * @param classes each column's class, or Void if it holds only nulls
	 * @return how many rows were inserted
	 */
	static int write(Connection connection, String target, String conflictClause, List<SqlRow> rows,
			List<Class<?>> classes) throws SQLException {
		String columns = classes.stream()
			.map((type) -> (type != Void.class) ? "unnest(?)" : "null")
			.collect(Collectors.joining(", "));
		try (PreparedStatement statement = connection
			.prepareStatement("insert into " + target + " select " + columns + " " + conflictClause)) {
			List<@Nullable Object[]> table = rows.stream().map(SqlRow::values).toList();
			int parameter = 0;
			for (int column = 0; column < classes.size(); column++) {
				Class<?> type = classes.get(column);
				if (type != Void.class) {
					@Nullable Object[] values = (Object[]) Array.newInstance(type, rows.size());
					for (int row = 0; row < values.length; row++) {
						values[row] = table.get(row)[column];
					}
					statement.setArray(++parameter, connection.createArrayOf(BulkTypes.elementType(type), values));
				}
			}
			return statement.executeUpdate();
		}
	}

}
