package dev.sluice.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.ChangeStatements.Statement;

/**
 * Binds the values of changes in the form that each database reads exactly.
 */
final class ChangeBinder {

	private static final DateTimeFormatter MYSQL_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS",
			Locale.ROOT);

	private ChangeBinder() {
	}

	/**
	 * Binds one change.
	 * @param bound how many parameters come before this statement's
	 */
	static void bind(PreparedStatement prepared, int bound, Statement statement, Change change, Dialect dialect)
			throws SQLException {
		int index = bound;
		for (TableColumn column : statement.parameters()) {
			Object value = change.values().get(column.index());
			switch (dialect) {
				// The server reads a text of no stated type as the column's type.
				case POSTGRESQL -> prepared.setObject(++index, value, Types.OTHER);
				case MYSQL, MARIADB -> prepared.setObject(++index, forMySql(value));
				case H2 -> prepared.setObject(++index, value);
			}
		}
	}

	/** Binds a PostgreSQL array of texts for each column. */
	static void bindArrays(PreparedStatement prepared, Statement statement, List<Change> changes) throws SQLException {
		int index = 0;
		for (TableColumn column : statement.parameters()) {
			@Nullable String[] texts = new String[changes.size()];
			Arrays.setAll(texts, (row) -> (String) changes.get(row).values().get(column.index()));
			prepared.setArray(++index, prepared.getConnection().createArrayOf("text", texts));
		}
	}

	/**
	 * MySQL's drivers move times between zones, and serialize a UUID as a Java object.
	 */
	private static @Nullable Object forMySql(@Nullable Object value) {
		if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
			return MYSQL_TIME.format((Temporal) value);
		}
		return (value instanceof Temporal || value instanceof UUID) ? value.toString() : value;
	}

}
