package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.util.ClassUtils;

/**
 * Calls PostgreSQL's JDBC driver, which need not be on the class path.
 */
final class PostgresDriver {

	private static final boolean PRESENT = ClassUtils.isPresent("org.postgresql.PGConnection",
			PostgresDriver.class.getClassLoader());

	private PostgresDriver() {
	}

	static boolean isBehind(Connection connection) throws SQLException {
		return PRESENT && connection.isWrapperFor(PGConnection.class);
	}

	/** Cancels the running statement, which would otherwise keep its locks. */
	static void cancelQuery(Connection connection) throws SQLException {
		if (isBehind(connection)) {
			connection.unwrap(PGConnection.class).cancelQuery();
		}
	}

	/** Returns the fields of an error that a PostgreSQL server sent, or else null. */
	static @Nullable ServerError serverError(SQLException error) {
		ServerErrorMessage fields = (PRESENT && error instanceof PSQLException postgres)
				? postgres.getServerErrorMessage() : null;
		return (fields == null) ? null
				: new ServerError(String.valueOf(fields.getMessage()), fields.getWhere() != null,
						fields.getPosition() > 0, "ExecWithCheckOptions".equals(fields.getRoutine()),
						fields.getConstraint(), fields.getColumn());
	}

	/**
	 * Fields of a server's error.
	 *
	 * @param message the primary message, which may hold data
	 * @param nested whether it arose in a function, a trigger or a value's conversion
	 * @param inSqlText whether it points to a place in the statement
	 * @param rowSecurity whether a row-level security policy refused the row
	 */
	record ServerError(String message, boolean nested, boolean inSqlText, boolean rowSecurity,
			@Nullable String constraint, @Nullable String column) {
	}

}
