package dev.sluice.jdbc;

import java.sql.BatchUpdateException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;
import dev.sluice.internal.Sentences;

/**
 * Inspects what drivers, pools and Spring throw, and turns it into exceptions that hold
 * no data.
 */
final class SqlErrors {

	private static final int MAX_RELATED = 100;

	/** Libraries whose exceptions may quote a row or an entity's id. */
	private static final List<String> DATABASE_PACKAGES = List.of("org.springframework.dao.",
			"org.springframework.jdbc.", "org.springframework.orm.", "org.springframework.transaction.",
			"org.springframework.data.", "org.hibernate.", "jakarta.persistence.", "jakarta.validation.", "org.jooq.",
			"org.apache.ibatis.", "org.jdbi.");

	/** The states of a read-only database: the standard one, and H2's. */
	private static final List<String> READ_ONLY_STATES = List.of("25006", "90097");

	private SqlErrors() {
	}

	/** Lists an exception with all its causes, suppressed and next exceptions. */
	static List<Throwable> related(Throwable thrown) {
		List<Throwable> all = new ArrayList<>(List.of(thrown));
		for (int i = 0; i < all.size() && all.size() < MAX_RELATED; i++) {
			Throwable next = all.get(i);
			Stream
				.of(Stream.ofNullable(next.getCause()), Arrays.stream(next.getSuppressed()),
						Stream
							.<Throwable>ofNullable((next instanceof SQLException sql) ? sql.getNextException() : null))
				.flatMap((some) -> some)
				.filter((other) -> !all.contains(other))
				.forEachOrdered(all::add);
		}
		return all;
	}

	/** Returns the database's own error, which a failed batch holds as its next one. */
	static @Nullable SQLException sqlCause(Throwable thrown) {
		for (Throwable cause : Failures.causes(thrown)) {
			if (cause instanceof SQLException sql) {
				return (sql instanceof BatchUpdateException && sql.getNextException() != null) ? sql.getNextException()
						: sql;
			}
		}
		return null;
	}

	static boolean involvesDatabase(Throwable thrown) {
		return related(thrown).stream()
			.anyMatch((cause) -> cause instanceof SQLException
					|| DATABASE_PACKAGES.stream().anyMatch(cause.getClass().getName()::startsWith));
	}

	/**
	 * Whether an unchecked exception passed through a JDBC driver, which may have left
	 * its connection in the middle of a message.
	 */
	static boolean passedThroughDriver(Throwable thrown) {
		List<String> drivers = DriverManager.drivers()
			.map((driver) -> driver.getClass().getPackageName() + ".")
			.toList();
		return Failures.causes(thrown)
			.stream()
			.flatMap((cause) -> Arrays.stream(cause.getStackTrace()))
			.anyMatch((frame) -> drivers.stream().anyMatch(frame.getClassName()::startsWith));
	}

	static boolean isReadOnly(Throwable thrown) {
		SQLException sql = sqlCause(thrown);
		return sql != null && READ_ONLY_STATES.contains(MySqlErrors.stateOf(sql));
	}

	/** Whether an error may pass. Pools and Spring report a wrong URL like an outage. */
	static boolean isOutage(Throwable thrown) {
		SQLException sql = sqlCause(thrown);
		// The hints go by SQL states, which MySQL's errors must first be given.
		boolean byState = sql != null && BlameHints.of(new SQLException("", MySqlErrors.stateOf(sql))) == Blame.OUTAGE
				&& !MySqlErrors.stateOf(sql).equals(sql.getSQLState());
		return (BlameHints.of(thrown) == Blame.OUTAGE || byState || isReadOnly(thrown))
				&& SqlErrorText.urlMistake(related(thrown)) == null;
	}

	/** Names the cause of a failure without any data. */
	static String describe(Throwable thrown, String sql) {
		List<Throwable> related = related(thrown);
		String problem = SqlErrorText.urlMistake(related);
		if (problem == null && involvesDatabase(thrown)) {
			problem = SqlErrorText.networkProblem(related);
		}
		if (problem != null) {
			return problem;
		}
		SQLException error = sqlCause(thrown);
		return (error != null) ? SqlErrorText.describe(error, sql) : Failures.describe(thrown);
	}

	/** Returns the exception that ends a session when a database call has failed. */
	static SluiceException failure(String action, Throwable thrown) {
		if (thrown instanceof SluiceException own && !involvesDatabase(own)) {
			return own;
		}
		return failure(action, describe(thrown, ""), RedactedException.of(thrown, ""), isOutage(thrown));
	}

	static SluiceException failure(String action, String reason, Throwable safeCause, boolean outage) {
		String message = "Cannot " + action + ": " + Sentences.withoutFullStop(reason) + ".";
		return outage
				? new ConnectionLostException(message + " The next run goes on from the last commit that took effect.",
						safeCause)
				: new SluiceException(message, safeCause);
	}

}
