package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * Converts the UUIDs of a user's statement for MySQL and MariaDB, whose drivers would
 * store them as serialized Java objects. A UUID becomes its 16 bytes where the statement
 * assigns it to a binary column or compares it with one, and its text anywhere else.
 */
final class MySqlUuids {

	private final BitSet binaryParameters = new BitSet();

	MySqlUuids(Connection connection, String sql) throws SQLException {
		String table = ParameterColumns.tableOf(sql);
		Map<String, Boolean> binary = (table != null) ? binaryColumns(connection, table) : Map.of();
		List<String> columns = ParameterColumns.of(sql, List.copyOf(binary.keySet()));
		for (int parameter = 0; parameter < columns.size(); parameter++) {
			this.binaryParameters.set(parameter, binary.getOrDefault(columns.get(parameter), false));
		}
	}

	/** Says for each of the table's columns, in order, whether it is binary. */
	private static Map<String, Boolean> binaryColumns(Connection connection, String table) throws SQLException {
		Map<String, Boolean> columns = new LinkedHashMap<>();
		try (PreparedStatement query = connection.prepareStatement("show columns from " + table);
				ResultSet column = query.executeQuery()) {
			while (column.next()) {
				columns.put(column.getString(1).toLowerCase(Locale.ROOT),
						column.getString(2).matches(".*(binary\\(\\d+\\)|blob)"));
			}
		}
		return columns;
	}

	/** Converts the value of a parameter, counted from 0. */
	Object convert(int parameter, UUID value) {
		return this.binaryParameters.get(parameter) ? ColumnValues.bytesOf(value) : value.toString();
	}

}
