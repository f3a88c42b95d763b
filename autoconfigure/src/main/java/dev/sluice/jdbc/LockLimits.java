package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a session's locks from holding up other instances. The server is told to end a
 * transaction whose client has gone silent, because the instance that takes over from a
 * frozen one would otherwise wait for its rows for ever. Only the {@link DatabaseThread}
 * uses this class, unless a method says otherwise.
 */
final class LockLimits {

	/** Longer than Kafka takes to drop a silent member from its group. */
	static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

	private final long idleSeconds;

	private volatile boolean runsUsersCode;

	private volatile boolean runsUsersSql;

	private @Nullable MySqlSession mySql;

	private boolean limited;

	LockLimits(Duration idleTimeout) {
		this.idleSeconds = idleTimeout.toSeconds();
	}

	/**
	 * Notes a writer of the transactions. The polling thread calls this before the first.
	 */
	void add(RowWriter<?, ?> writer) {
		if (writer instanceof SinkRowWriter) {
			this.runsUsersCode = true;
		}
		else if (writer instanceof SqlRowWriter) {
			this.runsUsersSql = true;
		}
	}

	/** Says how often {@link #keepAlive} must be called. Any thread may ask. */
	Duration keepAliveInterval() {
		return Duration.ofSeconds(this.idleSeconds).dividedBy(6);
	}

	/** Sets up a transaction in which no statement has run yet. */
	void begin(Connection connection) throws SQLException {
		// While the user's code has the thread, nothing could keep the connection alive.
		Dialect dialect = this.runsUsersCode ? null : Dialect.find(connection);
		if (dialect == null || dialect == Dialect.H2) {
			return;
		}
		this.limited = true;
		try (Statement statement = connection.createStatement()) {
			if (dialect == Dialect.POSTGRESQL) {
				statement.execute("select pg_catalog.set_config('idle_in_transaction_session_timeout', '"
						+ this.idleSeconds
						+ "s', true) where pg_catalog.current_setting('idle_in_transaction_session_timeout') = '0'");
			}
			else {
				beginInMySql(statement);
			}
		}
	}

	private void beginInMySql(Statement statement) throws SQLException {
		if (this.mySql == null) {
			this.mySql = MySqlSession.read(statement);
		}
		statement.execute("set session wait_timeout = " + Math.min(this.idleSeconds, this.mySql.waitTimeout()));
		// REPEATABLE READ locks the gap around a key that is missing, so instances would
		// deadlock although they write different keys.
		if (!this.runsUsersSql && !this.mySql.logsStatements()) {
			statement.execute("set transaction isolation level read committed");
			// Until a transaction starts, the level would wait for the connection's next
			// user.
			statement.execute("start transaction");
		}
	}

	/** Shows the server that the client of an open transaction is alive. */
	void keepAlive(Connection connection) throws SQLException {
		if (this.limited) {
			connection.isValid(0);
		}
	}

	/**
	 * Restores what would outlast the transaction, before the pool gets the connection.
	 */
	void end(Connection connection) throws SQLException {
		boolean restore = this.limited;
		this.limited = false;
		if (restore && this.mySql != null) {
			try (Statement statement = connection.createStatement()) {
				statement.execute("set session wait_timeout = " + this.mySql.waitTimeout());
			}
		}
	}

	/**
	 * The settings with which the pool hands out connections to MySQL or MariaDB.
	 *
	 * @param logsStatements whether the binary log holds statements, which rules out READ
	 * COMMITTED
	 */
	private record MySqlSession(long waitTimeout, boolean logsStatements) {

		static MySqlSession read(Statement statement) throws SQLException {
			Map<String, String> variables = new HashMap<>();
			try (ResultSet rows = statement
				.executeQuery("show session variables where variable_name in ('wait_timeout', 'binlog_format')")) {
				while (rows.next()) {
					variables.put(rows.getString(1), rows.getString(2));
				}
			}
			return new MySqlSession(Long.parseLong(variables.get("wait_timeout")),
					"STATEMENT".equals(variables.get("binlog_format")));
		}

	}

}
