package dev.sluice.jdbc;

import java.net.ConnectException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import javax.net.ssl.SSLException;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.PostgresDriver.ServerError;

import static java.util.Map.entry;

/**
 * Describes database errors without the values, URLs and passwords that a driver's own
 * messages may hold.
 */
final class SqlErrorText {

	private static final String BAD_URL = "no driver accepts the JDBC URL: check its spelling, "
			+ "and that the driver is on the class path";

	private static final String NO_DATABASE = "the database that the JDBC URL names does not exist";

	private static final String READ_ONLY = "the database is read-only";

	private static final String LOST = "a lost connection";

	private static final String MISFIT = "a value that does not fit its type";

	private static final String BAD_CHARACTER = "a character that the database cannot store";

	// States that start with 90, 42S or HY are H2's.
	private static final Map<String, String> MEANINGS = Map.ofEntries(entry("23505", "a duplicate key"),
			entry("23502", "a null where none is allowed"), entry("23503", "a missing foreign key"),
			entry("23506", "a missing foreign key"), entry("23513", "a failed check"), entry("23514", "a failed check"),
			entry("23P01", "a failed exclusion constraint"), entry("22001", "a value that is too long"),
			entry("22003", "a number out of range"), entry("2200H", "an exhausted sequence"),
			entry("90006", "an exhausted sequence"), entry("22021", BAD_CHARACTER), entry("22P02", MISFIT),
			entry("22018", MISFIT), entry("22007", MISFIT), entry("22008", MISFIT), entry("22030", MISFIT),
			entry("22P05", BAD_CHARACTER), entry("45000", "an error that a trigger or function raised"),
			entry("P0001", "an error that a trigger or function raised"), entry("25006", READ_ONLY),
			entry("90097", READ_ONLY), entry("25P02", "an earlier error in the transaction was caught and ignored"),
			entry("40001", "a conflict with another transaction"), entry("40P01", "a deadlock"),
			entry("55P03", "a lock timeout"), entry("HYT00", "a lock timeout"),
			entry("57014", "a statement that timed out or was cancelled"),
			entry("57P01", "the server ended the connection"), entry("08000", LOST), entry("08003", LOST),
			entry("08006", LOST), entry("08S01", LOST),
			entry("25P03", "the server ended a transaction that was idle for too long"),
			entry("53300", "too many connections"), entry("53100", "the database's disk is full"),
			entry("28000", "the database refused the login"), entry("28P01", "the database refused the login"));

	private static final Map<String, String> URL_MISTAKES = Map.of("3D000", NO_DATABASE, "90146", NO_DATABASE, "90149",
			NO_DATABASE, "90046", BAD_URL, "90011", BAD_URL, "90113",
			"the JDBC URL has a setting that the driver does not know");

	/** How the JDK, HikariCP, Spring and PostgreSQL's driver report an unusable URL. */
	private static final Pattern BAD_URL_MESSAGE = Pattern
		.compile("^No suitable driver|claims to not accept jdbcUrl|^DataSource returned null|^Unable to parse URL");

	/** For these states, a quoted name is that of a table or column, never a value. */
	private static final Set<String> SCHEMA_STATES = Set.of("42P01", "42703", "42804", "42S02", "42S03", "42S04",
			"42S22");

	/** A quotation, with the marks of any language that a server may be set to. */
	private static final Pattern QUOTED = Pattern.compile("[\"'«»„“]([^\"'«»“”]*)[\"'«»“”]?");

	private SqlErrorText() {
	}

	/** Names the reason why the server could not be reached, if it is a known one. */
	static @Nullable String networkProblem(List<Throwable> related) {
		for (Throwable cause : related) {
			if (cause instanceof UnknownHostException) {
				return "the host name in the JDBC URL is unknown";
			}
			if (cause instanceof ConnectException) {
				return "nothing answers at the host and port of the JDBC URL";
			}
			if (cause instanceof SSLException) {
				return "the TLS connection failed";
			}
		}
		return null;
	}

	/** Names what is wrong with the JDBC URL, if that is the cause. */
	static @Nullable String urlMistake(List<Throwable> related) {
		for (Throwable cause : related) {
			if (BAD_URL_MESSAGE.matcher(String.valueOf(cause.getMessage())).find()) {
				return BAD_URL;
			}
			if (cause instanceof SQLException error && URL_MISTAKES.containsKey(String.valueOf(error.getSQLState()))) {
				return URL_MISTAKES.get(error.getSQLState());
			}
		}
		return null;
	}

	/**
	 * Gives an error's meaning, state, constraint and column, as far as they are known.
	 * @param sql the statement that failed, whose words are safe to quote
	 */
	static String describe(SQLException error, String sql) {
		String state = String.valueOf(error.getSQLState());
		ServerError server = PostgresDriver.serverError(error);
		String meaning = (state.startsWith("42") || state.startsWith("3F")) ? statementError(error, server, sql)
				: MEANINGS.get(MySqlErrors.stateOf(error));
		String part = Optional.ofNullable(RefusedPart.of(error)).orElseGet(() -> RefusedPart.typeOf(error));
		return ((meaning != null) ? meaning : "a database error") + " (SQL state " + state
				+ ((part != null) ? ", " + part : "") + ")";
	}

	/**
	 * Quotes an error about the statement itself. A trigger can raise any state with any
	 * text, so only the database's own errors are quoted.
	 */
	private static @Nullable String statementError(SQLException error, @Nullable ServerError server, String sql) {
		boolean aboutSchema = SCHEMA_STATES.contains(error.getSQLState());
		if (server != null) {
			if (server.nested()) {
				return "an error in a trigger, a function or the conversion of a value";
			}
			return (aboutSchema && server.inSqlText()) ? server.message() : hideQuoted(server.message(), sql);
		}
		if (error.getErrorCode() == 0 || error.getErrorCode() == MySqlErrors.SIGNAL) {
			return null;
		}
		// H2 appends the statement, in which the user's own code may have put values.
		String message = String.valueOf(error.getMessage()).split("; SQL statement:", 2)[0];
		return aboutSchema ? message : hideQuoted(message, sql);
	}

	/** Hides a message from the first quotation on that is not a part of the SQL. */
	private static String hideQuoted(String message, String sql) {
		String known = sql.toLowerCase(Locale.ROOT);
		Matcher quoted = QUOTED.matcher(message);
		while (quoted.find()) {
			String text = quoted.group(1).strip();
			if (text.isEmpty() || !known.contains(text.replace("[*]", "").toLowerCase(Locale.ROOT))) {
				return message.substring(0, quoted.start()) + "...";
			}
		}
		return message;
	}

}
