package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

import dev.sluice.flow.SluiceException;

/**
 * A session's Spring transactions on one data source, one after the other. Only the
 * {@link DatabaseThread} uses it, unless a method says otherwise.
 */
final class LocalTransaction {

	private static final Logger logger = LoggerFactory.getLogger(LocalTransaction.class);

	private final DataSource dataSource;

	private volatile @Nullable PlatformTransactionManager usersManager;

	private final PlatformTransactionManager jdbcManager;

	private final LockLimits limits;

	private @Nullable TransactionStatus status;

	private volatile @Nullable Connection connection;

	private volatile boolean closed;

	LocalTransaction(DataSource dataSource, LockLimits limits) {
		this.limits = limits;
		this.dataSource = dataSource;
		this.jdbcManager = new DataSourceTransactionManager(dataSource);
	}

	/**
	 * Lets a destination share these transactions, if its needs fit. The polling thread
	 * calls this before the first transaction begins.
	 * @param manager the manager that the destination needs, or null if any will do
	 */
	boolean share(DataSource wanted, @Nullable PlatformTransactionManager manager) {
		if (!this.dataSource.equals(wanted)) {
			return false;
		}
		if (this.usersManager == null) {
			this.usersManager = manager;
		}
		return manager == null || manager.equals(this.usersManager);
	}

	private PlatformTransactionManager manager() {
		return Objects.requireNonNullElse(this.usersManager, this.jdbcManager);
	}

	/**
	 * Whether a savepoint can undo a failed write. JPA marks the whole transaction as
	 * failed instead. Any thread may call this.
	 */
	boolean hasSavepoints() {
		return manager() instanceof DataSourceTransactionManager;
	}

	/** Returns the open transaction, and begins one if there is none. */
	TransactionStatus begin() {
		if (this.closed) {
			throw new SluiceException("The database transaction was rolled back");
		}
		TransactionStatus open = this.status;
		if (open == null) {
			open = manager().getTransaction(TransactionDefinition.withDefaults());
			this.status = open;
			if (this.usersManager != null && !TransactionSynchronizationManager.hasResource(this.dataSource)) {
				throw new SluiceException(manager().getClass().getName() + " does not manage the destination's data "
						+ "source, so rows and offsets would not commit together. Give both the same data source.");
			}
			this.connection = DataSourceUtils.getConnection(this.dataSource);
			try {
				this.limits.begin(connection());
			}
			catch (SQLException ex) {
				throw SqlErrors.failure("begin a database transaction", ex);
			}
		}
		return open;
	}

	Connection connection() {
		return Objects.requireNonNull(this.connection);
	}

	/** Keeps the server from ending the open transaction while it waits for rows. */
	void keepAlive() {
		ifOpen(this.limits::keepAlive);
	}

	/** After a failure the connection is given up, so that the next call reports it. */
	private void ifOpen(ConnectionWork work) {
		Connection used = this.connection;
		try {
			if (used != null) {
				work.run(used);
			}
		}
		catch (SQLException | RuntimeException ex) {
			logger.debug("The connection is given up: {}", SqlErrors.describe(ex, ""));
			discardConnection();
		}
	}

	void commit() {
		TransactionStatus open = this.status;
		if (open == null) {
			return;
		}
		if (open.isRollbackOnly()) {
			// Spring would roll back without an error.
			rollBack();
			throw new SluiceException("The destination's code has marked the transaction as rollback-only");
		}
		end(() -> manager().commit(open));
	}

	/** Rolls back. If that fails, the transaction ends with its connection. */
	void rollBack() {
		TransactionStatus open = this.status;
		try {
			if (open != null) {
				end(() -> manager().rollback(open));
			}
		}
		catch (RuntimeException ex) {
			logger.debug("The rollback failed: {}", SqlErrors.describe(ex, ""));
		}
	}

	private void end(Runnable ending) {
		this.status = null;
		ifOpen(this.limits::end);
		Connection used = this.connection;
		try {
			if (used != null) {
				DataSourceUtils.releaseConnection(used, this.dataSource);
			}
			ending.run();
		}
		finally {
			this.connection = null;
		}
	}

	/** Makes every later {@link #begin} fail. Any thread may call this. */
	void close() {
		this.closed = true;
	}

	boolean isClosed() {
		return this.closed;
	}

	/**
	 * Ends the physical connection, so that a pool never hands it out again and a call
	 * that is blocked on it returns. Any thread may call this.
	 */
	void discardConnection() {
		Connection used = this.connection;
		if (used == null) {
			return;
		}
		try {
			try {
				PostgresDriver.cancelQuery(used);
			}
			finally {
				used.abort(Runnable::run);
			}
		}
		catch (SQLException | RuntimeException ex) {
			logger.debug("The connection could not be aborted: {}", SqlErrors.describe(ex, ""));
		}
	}

	@FunctionalInterface
	private interface ConnectionWork {

		void run(Connection connection) throws SQLException;

	}

}
