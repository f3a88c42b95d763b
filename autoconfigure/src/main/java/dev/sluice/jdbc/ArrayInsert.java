package dev.sluice.jdbc;

import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

/**
 * Inserts from one array for each column, about twice as fast as row by row. Casts,
 * defaults, rules and triggers apply as they do to the user's statement.
 *
 * @param head the statement up to its values
 * @param tail what follows them
 */
record ArrayInsert(String head, String tail) implements PostgresInsert.Form {

	@Override
	public int fewestRows() {
		return 16;
	}

	@Override
	public boolean write(Connection connection, List<SqlRow> rows, List<Class<?>> classes) throws SQLException {
		String columns = classes.stream()
			.map((type) -> (type != Void.class) ? "unnest(?)" : "null")
			.collect(Collectors.joining(", "));
		try (PreparedStatement statement = connection.prepareStatement(this.head + " select " + columns + this.tail)) {
			int parameter = 0;
			for (int column = 0; column < classes.size(); column++) {
				Class<?> type = classes.get(column);
				if (type != Void.class) {
					@Nullable Object[] values = (Object[]) Array.newInstance(type, rows.size());
					for (int row = 0; row < values.length; row++) {
						values[row] = rows.get(row).values()[column];
					}
					statement.setArray(++parameter, connection.createArrayOf(PostgresInsert.TYPES.get(type), values));
				}
			}
			statement.executeUpdate();
		}
		return true;
	}

}
