package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.List;

import dev.sluice.flow.spi.Failures;

/**
 * Stands in for an exception whose message may hold a value or a password. It keeps the
 * original's class name and stack trace.
 */
final class RedactedException extends RuntimeException {

	private RedactedException(Throwable original) {
		super(original.getClass().getName() + " (its message is left out, because it may hold data)");
	}

	/**
	 * Copies a chain of causes without its messages. An {@code SQLException} keeps its
	 * state and error code. Suppressed and next exceptions are dropped.
	 * @param sql the statement that failed, whose words are safe to quote
	 */
	static Throwable of(Throwable thrown, String sql) {
		List<Throwable> causes = Failures.causes(thrown);
		Throwable first = copy(thrown, sql);
		Throwable last = first;
		for (Throwable cause : causes.subList(1, causes.size())) {
			Throwable next = copy(cause, sql);
			last.initCause(next);
			last = next;
		}
		return first;
	}

	private static Throwable copy(Throwable original, String sql) {
		Throwable copy = (original instanceof SQLException error)
				? new SQLException(SqlErrorText.describe(error, sql), error.getSQLState(), error.getErrorCode())
				: new RedactedException(original);
		copy.setStackTrace(original.getStackTrace());
		return copy;
	}

}
