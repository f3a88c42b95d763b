package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import dev.sluice.flow.internal.Faults;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

/**
 * Sends a batch to PostgreSQL in the fastest form that means the same as the user's
 * insert, row by row. Only for an insert whose values are all bare parameters.
 */
final class PostgresInsert {

	private static final String NOT_SUPPORTED = "0A000";

	private static final Pattern PLAIN_INSERT = Pattern.compile(
			"\\s*(insert\\s+into\\s+([\\w.\"]+)\\s*(?:\\(([\\w\",\\s]+)\\))?)\\s*values\\s*\\([?,\\s]+\\)"
					+ "(\\s*on\\s+conflict\\s*(?:\\([\\w\",\\s]+\\))?\\s*do\\s+nothing)?[\\s;]*",
			Pattern.CASE_INSENSITIVE);

	/** The types that the driver gives single values of these classes. */
	static final Map<Class<?>, String> TYPES = Map.of(String.class, "varchar", Long.class, "int8", Integer.class,
			"int4", Double.class, "float8", Boolean.class, "bool", BigDecimal.class, "numeric", UUID.class, "uuid",
			OffsetDateTime.class, "timestamptz", LocalDateTime.class, "timestamp", LocalDate.class, "date");

	/** The fastest first. */
	private final List<Form> forms;

	/** Whether the server has taken a form with columns of these classes. */
	private final Map<Attempt, Boolean> accepted = new ConcurrentHashMap<>();

	private PostgresInsert(List<Form> forms) {
		this.forms = forms;
	}

	static @Nullable PostgresInsert of(String sql) {
		Matcher insert = PLAIN_INSERT.matcher(sql);
		if (!insert.matches()) {
			return null;
		}
		String onConflict = Objects.requireNonNullElse(insert.group(4), "");
		Form arrays = new ArrayInsert(insert.group(1), onConflict);
		boolean copies = onConflict.isEmpty()
				&& ClassUtils.isPresent("org.postgresql.PGConnection", PostgresInsert.class.getClassLoader());
		return new PostgresInsert(
				copies ? List.of(new CopyInsert(insert.group(2), insert.group(3)), arrays) : List.of(arrays));
	}

	/** Writes the rows, or says that they must go one by one. */
	boolean write(Connection connection, List<SqlRow> rows) throws SQLException {
		List<Form> worthwhile = this.forms.stream().filter((form) -> rows.size() >= form.fewestRows()).toList();
		if (worthwhile.isEmpty() || !connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
			return false;
		}
		List<Class<?>> classes = SqlRow.classesOf(rows);
		if (classes.stream().anyMatch((type) -> type != Void.class && !TYPES.containsKey(type))
				|| classes.stream().allMatch(Void.class::equals)) {
			return false;
		}
		for (Form form : worthwhile) {
			if (write(new Attempt(form, classes), connection, rows)) {
				return true;
			}
		}
		return false;
	}

	// A driver that is told to leave strings untyped can put them where arrays cannot go,
	// and a server that only speaks PostgreSQL's protocol may lack a form.
	private boolean write(Attempt attempt, Connection connection, List<SqlRow> rows) throws SQLException {
		Boolean known = this.accepted.get(attempt);
		if (known != null) {
			return known && attempt.form().write(connection, rows, attempt.classes());
		}
		Savepoint firstTry = connection.setSavepoint();
		try {
			boolean written = attempt.form().write(connection, rows, attempt.classes());
			if (written) {
				this.accepted.put(attempt, true);
			}
			return written;
		}
		catch (SQLException ex) {
			if (!Faults.isSqlMistake(ex) && !NOT_SUPPORTED.equals(ex.getSQLState())) {
				throw ex;
			}
			connection.rollback(firstTry);
			this.accepted.put(attempt, false);
			return false;
		}
	}

	/** One way of sending many rows. */
	interface Form {

		/** The smallest batch that gains from it. */
		int fewestRows();

		/**
		 * Writes the rows, unless this form does not suit them.
		 * @param classes each column's class: a key of {@link #TYPES}, or Void
		 */
		boolean write(Connection connection, List<SqlRow> rows, List<Class<?>> classes) throws SQLException;

	}

	private record Attempt(Form form, List<Class<?>> classes) {
	}

}
