package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.PostgresCatalog.Column;

/**
 * Sends a batch to PostgreSQL in one statement, where that is known to store the same as
 * the user's insert would row by row. The statement, the table and the classes of the
 * values must all be of a listed kind. Only the database thread writes.
 */
final class PostgresBulkInsert {

	/** Smaller batches do not make up for the catalog query. */
	static final int MIN_ROWS = 128;

	private static final String NAME = "(?:[a-z_]\\w*+|\"\\w++\")";

	private static final String NAMES = "\\s*+" + NAME + "(?:\\s*+,\\s*+" + NAME + ")*+\\s*+";

	private static final Pattern PLAIN_INSERT = Pattern.compile(
			"\\s*+insert\\s++into\\s++(?<table>" + NAME + "(?:\\." + NAME + ")?)\\s*+(?:\\((?<columns>" + NAMES
					+ ")\\))?\\s*+values\\s*+\\(\\s*+\\?(?:\\s*+,\\s*+\\?)*+\\s*+\\)\\s*+"
					+ "(?<conflict>on\\s++conflict\\b\\s*+(?:\\(" + NAMES + "\\))?\\s*+do\\s++nothing)?[\\s;]*+",
			Pattern.CASE_INSENSITIVE);

	private final String table;

	private final @Nullable String columnList;

	private final String conflictClause;

	private @Nullable Boolean postgres;

	private volatile boolean copying;

	private PostgresBulkInsert(String table, @Nullable String columnList, String conflictClause) {
		this.table = table;
		this.columnList = columnList;
		this.conflictClause = conflictClause;
	}

	/** Returns null unless the SQL is an insert whose values are all bare parameters. */
	static @Nullable PostgresBulkInsert of(String sql) {
		Matcher insert = PLAIN_INSERT.matcher(sql);
		return insert.matches() ? new PostgresBulkInsert(insert.group("table"), insert.group("columns"),
				Objects.requireNonNullElse(insert.group("conflict"), "")) : null;
	}

	/**
	 * Writes the rows if a bulk path suits them.
	 * @return how many were inserted, or empty if they must be written one by one
	 */
	OptionalInt write(Connection connection, List<SqlRow> rows) throws SQLException {
		if (rows.size() < MIN_ROWS || !isPostgres(connection)) {
			return OptionalInt.empty();
		}
		List<Class<?>> classes = SqlRow.classesOf(rows);
		List<Column> columns = (BulkTypes.areListed(classes) && !classes.stream().allMatch(Void.class::equals))
				? targetColumns(PostgresCatalog.bulkColumns(connection, this.table), classes.size()) : List.of();
		boolean copies = this.conflictClause.isEmpty() && allSuit(classes, columns, BulkTypes::suitsCopy)
				&& PostgresDriver.isBehind(connection);
		this.copying = copies;
		if (!allSuit(classes, columns, BulkTypes::suitsArray)) {
			return OptionalInt.empty();
		}
		String target = this.table + " (" + ((this.columnList != null) ? this.columnList
				: columns.stream().map(Column::quotedName).collect(Collectors.joining(", "))) + ")";
		if (copies) {
			CopyInsert.write(connection, target, rows);
			return OptionalInt.of(rows.size());
		}
		return OptionalInt.of(ArrayInsert.write(connection, target, this.conflictClause, rows, classes));
	}

	/** Tells any thread whether the last large batch went by {@code COPY}. */
	boolean isCopying() {
		return this.copying;
	}

	private boolean isPostgres(Connection connection) throws SQLException {
		if (this.postgres == null) {
			this.postgres = PostgresCatalog.isSupported(connection);
		}
		return this.postgres;
	}

	/**
	 * Returns the columns that the statement fills, or none if one of them is missing.
	 */
	private List<Column> targetColumns(List<Column> all, int values) {
		if (this.columnList == null) {
			return all.stream().limit(values).toList();
		}
		List<String> names = Stream.of(this.columnList.split(",", -1))
			.map(String::strip)
			.map((name) -> name.startsWith("\"") ? name.replace("\"", "") : name.toLowerCase(Locale.ROOT))
			.toList();
		List<Column> found = names.stream()
			.flatMap((name) -> all.stream().filter((column) -> column.name().equals(name)))
			.toList();
		return (found.size() == names.size()) ? found : List.of();
	}

	private static boolean allSuit(List<Class<?>> classes, List<Column> columns, BiPredicate<Class<?>, String> suits) {
		return columns.size() == classes.size() && IntStream.range(0, columns.size())
			.allMatch((i) -> columns.get(i).insertable() && suits.test(classes.get(i), columns.get(i).type()));
	}

}
