package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Faults;

/**
 * Tells a row that the database refuses from an outage and from a mistake in the SQL.
 */
final class SqlFaults {

	// Cardinality, data, integrity, view checks, a limit, and errors that triggers raise.
	private static final List<String> ROW_STATES = List.of("21", "22", "23", "44", "45", "54", "P0");

	private static final Map<String, String> MEANINGS = Map.of("23505", "a duplicate key", "23502",
			"a null where none is allowed", "23503", "a missing foreign key", "23506", "a missing foreign key", "23513",
			"a failed check", "23514", "a failed check", "22001", "a value that is too long", "22003",
			"a number out of range");

	private static final Pattern CONSTRAINT = Pattern.compile("^[^\\n]*violates [a-z -]+constraint (\"\\w+\")");

	private SqlFaults() {
	}

	/**
	 * Gives what to blame rows with. The driver's exception quotes them, and is left out.
	 * @throws SluiceException if they are not at fault
	 */
	static Throwable refusal(Throwable thrown) {
		SQLException sql = sqlCause(thrown);
		if (Faults.blame(thrown) == Blame.RECORD && sql == null) {
			return thrown;
		}
		String state = (sql != null) ? String.valueOf(sql.getSQLState()) : "";
		if (sql == null || ROW_STATES.stream().noneMatch(state::startsWith)) {
			throw failure("write rows", thrown);
		}
		Matcher constraint = CONSTRAINT.matcher(String.valueOf(sql.getMessage()));
		String message = "The database refused the row for " + MEANINGS.getOrDefault(state, "its values")
				+ " (SQL state " + state + (constraint.find() ? ", constraint " + constraint.group(1) : "") + ")";
		return new InvalidRowException(message, new SQLException(message, state, sql.getErrorCode()));
	}

	static SluiceException failure(String action, Throwable thrown) {
		if (thrown instanceof SluiceException own && !(own instanceof OutageException)) {
			return own;
		}
		SQLException sql = sqlCause(thrown);
		String state = (sql != null) ? "SQL state " + sql.getSQLState() : Faults.describe(thrown);
		Throwable cause = (sql != null) ? sql : thrown;
		if (Faults.blame(thrown) == Blame.OUTAGE) {
			return new ConnectionLostException(
					"Cannot " + action + ": the database connection or transaction was lost (" + state
							+ "). The next run goes on from the stored offsets.",
					cause);
		}
		// Only an error about the statement itself is sure not to quote a row.
		boolean quotable = sql != null && Faults.isSqlMistake(sql);
		return new SluiceException(
				"Cannot " + action + " (" + state + ")" + (quotable ? ": " + cause.getMessage() : "."), cause);
	}

	private static @Nullable SQLException sqlCause(Throwable thrown) {
		for (Throwable cause : Faults.causes(thrown)) {
			if (cause instanceof SQLException sql) {
				return (sql.getNextException() != null) ? sql.getNextException() : sql;
			}
		}
		return null;
	}

}
