package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

import dev.sluice.flow.SluiceException;

/**
 * A connection that Sluice borrows for a few statements, outside any caller's
 * transaction.
 */
final class OwnConnection {

	private final Connection connection;

	private OwnConnection(Connection connection) {
		this.connection = connection;
	}

	/**
	 * Borrows a connection on which each statement commits by itself, so that an instance
	 * that freezes holds no lock.
	 * @param action completes "Cannot ..." in the error message
	 */
	static <R extends @Nullable Object> R call(DataSource dataSource, String action, Work<R> work) {
		try {
			return borrow(withoutTransactionProxy(dataSource), work);
		}
		catch (SQLException | RuntimeException ex) {
			throw SqlErrors.failure(action, ex);
		}
	}

	@SuppressWarnings("try") // The resource is there to be closed.
	private static <R extends @Nullable Object> R borrow(DataSource dataSource, Work<R> work) throws SQLException {
		Connection connection = dataSource.getConnection();
		try (Undo giveBack = () -> DataSourceUtils.doCloseConnection(connection, dataSource)) {
			return new OwnConnection(connection).withAutoCommit(true, work);
		}
	}

	/** Unwraps the proxy that hands out the connection of the caller's transaction. */
	static DataSource withoutTransactionProxy(DataSource dataSource) {
		return (dataSource instanceof TransactionAwareDataSourceProxy proxy)
				? Objects.requireNonNull(proxy.getTargetDataSource(), "dataSource") : dataSource;
	}

	/**
	 * Runs queries in a transaction, outside which PostgreSQL's driver ignores the fetch
	 * size.
	 */
	<R extends @Nullable Object> R inTransaction(Work<R> work) throws SQLException {
		return withAutoCommit(false, work);
	}

	@SuppressWarnings("try") // The resource is there to be closed.
	private <R extends @Nullable Object> R withAutoCommit(boolean autoCommit, Work<R> work) throws SQLException {
		boolean before = this.connection.getAutoCommit();
		this.connection.setAutoCommit(autoCommit);
		try (Undo undo = () -> this.connection.setAutoCommit(before)) {
			return work.run(this);
		}
	}

	Connection jdbc() {
		return this.connection;
	}

	/** Refuses a connection that would read rows which are then rolled back. */
	void requireCommittedReads() throws SQLException {
		if (this.connection.getTransactionIsolation() == Connection.TRANSACTION_READ_UNCOMMITTED) {
			throw new SluiceException("The data source's isolation level is READ UNCOMMITTED, so rows could be read "
					+ "that are never committed. Set it to READ COMMITTED or higher.");
		}
	}

	int update(String sql, @Nullable Object... arguments) throws SQLException {
		try (PreparedStatement statement = this.connection.prepareStatement(sql)) {
			new ArgumentPreparedStatementSetter(arguments).setValues(statement);
			return statement.executeUpdate();
		}
	}

	<R> List<R> query(String sql, RowMapper<R> mapper, @Nullable Object... arguments) throws SQLException {
		try (PreparedStatement statement = this.connection.prepareStatement(sql)) {
			new ArgumentPreparedStatementSetter(arguments).setValues(statement);
			try (ResultSet rows = statement.executeQuery()) {
				return new RowMapperResultSetExtractor<>(mapper).extractData(rows);
			}
		}
	}

	/** What is done with the connection. */
	@FunctionalInterface
	interface Work<R extends @Nullable Object> {

		R run(OwnConnection connection) throws SQLException;

	}

	private interface Undo extends AutoCloseable {

		@Override
		void close() throws SQLException;

	}

}
