package dev.sluice.jdbc;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import dev.sluice.flow.internal.Faults;
import org.jspecify.annotations.Nullable;

/**
 * Sends a batch to PostgreSQL as one array for each column, which it inserts about twice
 * as fast as row by row. Only for an insert whose values are all bare parameters: that
 * means the same with {@code unnest}, casts, defaults and triggers included.
 */
final class ArrayInsert {

	private static final int WORTHWHILE = 16;

	private static final Pattern PLAIN_INSERT = Pattern.compile(
			"\\s*(insert\\s+into\\s+[\\w.\"]+\\s*(?:\\([\\w\",\\s]+\\))?)\\s*values\\s*(\\([?,\\s]+\\))"
					+ "(\\s*on\\s+conflict\\s*(?:\\([\\w\",\\s]+\\))?\\s*do\\s+nothing)?[\\s;]*",
			Pattern.CASE_INSENSITIVE);

	/** The types that the driver gives single values of these classes. */
	private static final Map<Class<?>, String> TYPES = Map.of(String.class, "varchar", Long.class, "int8",
			Integer.class, "int4", Double.class, "float8", Boolean.class, "bool", BigDecimal.class, "numeric",
			UUID.class, "uuid", OffsetDateTime.class, "timestamptz", LocalDateTime.class, "timestamp", LocalDate.class,
			"date");

	private final String head;

	private final String tail;

	/**
	 * Whether the server has taken arrays of these classes. Void is a column of nulls.
	 */
	private final Map<List<Class<?>>, Boolean> accepted = new ConcurrentHashMap<>();

	private ArrayInsert(String head, String tail) {
		this.head = head;
		this.tail = tail;
	}

	static @Nullable ArrayInsert of(String sql) {
		Matcher insert = PLAIN_INSERT.matcher(sql);
		return insert.matches() ? new ArrayInsert(insert.group(1), Objects.requireNonNullElse(insert.group(3), ""))
				: null;
	}

	/** Writes the rows, or says that they must go one by one. */
	boolean write(Connection connection, List<@Nullable Object[]> rows) throws SQLException {
		if (rows.size() < WORTHWHILE || !connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
			return false;
		}
		List<Class<?>> classes = new ArrayList<>();
		for (int column = 0; column < rows.get(0).length; column++) {
			classes.add(classOf(rows, column));
		}
		Boolean known = this.accepted.get(classes);
		if (classes.contains(Object.class) || classes.stream().allMatch(Void.class::equals)
				|| Boolean.FALSE.equals(known)) {
			return false;
		}
		// A driver that is told to leave strings untyped can put them where arrays cannot
		// go.
		Savepoint firstTry = (known == null) ? connection.setSavepoint() : null;
		try {
			insert(connection, rows, classes);
		}
		catch (SQLException ex) {
			if (firstTry == null || !Faults.isSqlMistake(ex)) {
				throw ex;
			}
			connection.rollback(firstTry);
			this.accepted.put(classes, false);
			return false;
		}
		this.accepted.put(classes, true);
		return true;
	}

	/** Gives the class of a column's values, or Object if they do not fit one array. */
	private static Class<?> classOf(List<@Nullable Object[]> rows, int column) {
		Class<?> found = Void.class;
		for (@Nullable
		Object[] row : rows) {
			Object value = row[column];
			if (value == null) {
				continue;
			}
			if ((found != value.getClass() && (found != Void.class || !TYPES.containsKey(value.getClass())))
					|| !printsAsSql(value)) {
				return Object.class;
			}
			found = value.getClass();
		}
		return found;
	}

	// Times travel as ISO text, which the server reads otherwise in years that are not of
	// four digits, and rounds otherwise.
	private static boolean printsAsSql(Object value) {
		if (!(value instanceof TemporalAccessor time)) {
			return true;
		}
		int year = time.get(ChronoField.YEAR);
		return year >= 1 && year <= 9999
				&& (!time.isSupported(ChronoField.NANO_OF_SECOND) || time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
	}

	private void insert(Connection connection, List<@Nullable Object[]> rows, List<Class<?>> classes)
			throws SQLException {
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
						values[row] = rows.get(row)[column];
					}
					statement.setArray(++parameter, connection.createArrayOf(TYPES.get(type), values));
				}
			}
			statement.executeUpdate();
		}
	}

}
