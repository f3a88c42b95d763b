package dev.sluice.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

import dev.sluice.flow.SluiceException;

/**
 * A column of a query's result.
 *
 * @param index its place, counted from 1
 * @param label its name as the database spells it
 * @param field its name in a dynamic row
 * @param sqlType its type in {@link Types}
 * @param typeName the database's name for its type, in lower case
 * @param signed false for the unsigned numbers of MySQL
 */
record QueryColumn(int index, String label, String field, int sqlType, String typeName, boolean signed) {

	static List<QueryColumn> allOf(ResultSetMetaData result, boolean namesInUpperCase) throws SQLException {
		Map<String, QueryColumn> columns = new LinkedHashMap<>();
		for (int i = 1; i <= result.getColumnCount(); i++) {
			String label = result.getColumnLabel(i);
			// The same table gives the same fields on H2 as on the other databases.
			String field = (namesInUpperCase && label.equals(label.toUpperCase(Locale.ROOT)))
					? label.toLowerCase(Locale.ROOT) : label;
			if (columns.put(field, new QueryColumn(i, label, field, result.getColumnType(i),
					result.getColumnTypeName(i).toLowerCase(Locale.ROOT), result.isSigned(i))) != null) {
				throw new SluiceException("The query has two columns named " + field + ". Rename one with AS.");
			}
		}
		return List.copyOf(columns.values());
	}

	/** Finds the column of a name, whatever its case style. */
	static Optional<QueryColumn> find(List<QueryColumn> columns, String name) {
		List<QueryColumn> exact = columns.stream().filter((column) -> column.field.equals(name)).toList();
		List<QueryColumn> found = exact.isEmpty()
				? columns.stream().filter((column) -> plain(column.label).equals(plain(name))).toList() : exact;
		if (found.size() > 1) {
			throw new SluiceException(
					"The query's columns " + names(found) + " all match " + name + ". Rename one with AS.");
		}
		return found.stream().findFirst();
	}

	/**
	 * Finds the column of a name, which must be there.
	 * @param user what names the column
	 */
	static QueryColumn require(List<QueryColumn> columns, String name, String user) {
		return find(columns, name).orElseThrow(() -> new SluiceException("The query has no column " + name + ", which "
				+ user + " needs. Its columns are " + names(columns) + "."));
	}

	static String names(List<QueryColumn> columns) {
		return columns.stream().map(QueryColumn::field).collect(Collectors.joining(", "));
	}

	private static String plain(String name) {
		return name.replaceAll("[_ -]", "").toLowerCase(Locale.ROOT);
	}

	/** Whether every value fits a {@code long}. */
	boolean isInteger() {
		return this.sqlType == Types.TINYINT || this.sqlType == Types.SMALLINT || this.sqlType == Types.INTEGER
				|| (this.sqlType == Types.BIGINT && this.signed);
	}

	boolean isBinary() {
		return !this.typeName.equals("uuid") && (this.sqlType == Types.BINARY || this.sqlType == Types.VARBINARY
				|| this.sqlType == Types.LONGVARBINARY || this.sqlType == Types.BLOB);
	}

}
