package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

import javax.sql.DataSource;

import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;

import dev.sluice.flow.SluiceException;

/**
 * Refuses a run whose caller holds a transaction on the destination's database. The run
 * writes in a transaction of its own, so it would wait for the caller's locks while the
 * caller waits for the run.
 */
final class CallerTransactionCheck {

	/** For each database, a query that says whether the transaction holds write locks. */
	private static final Map<String, String> HOLDS_LOCKS = Map.of("PostgreSQL",
			"select count(*) > 0 from pg_catalog.pg_locks"
					+ " where pid = pg_backend_pid() and locktype = 'relation' and mode <> 'AccessShareLock'",
			"H2", "select contains_uncommitted from information_schema.sessions where session_id = session_id()");

	private CallerTransactionCheck() {
	}

	static void run(DataSource dataSource) {
		if (!TransactionSynchronizationManager.isActualTransactionActive()) {
			return;
		}
		TransactionSynchronizationManager.getResourceMap().forEach((key, resource) -> {
			if (key instanceof DataSource held && resource instanceof ConnectionHolder holder
					&& target(held).equals(target(dataSource)) && (!isBatchTasklet() || holdsLocks(holder))) {
				throw new SluiceException("The run was started inside a transaction on the destination's database. "
						+ "It writes in a transaction of its own, which would wait for the caller's locks for ever. "
						+ "Commit first, and start the run outside @Transactional.");
			}
		});
	}

	private static DataSource target(DataSource dataSource) {
		DataSource target = (dataSource instanceof DelegatingDataSource proxy) ? proxy.getTargetDataSource() : null;
		return (target != null) ? target(target) : dataSource;
	}

	/**
	 * Spring Batch runs every tasklet in a transaction, which is harmless while empty.
	 */
	private static boolean isBatchTasklet() {
		return TransactionSynchronizationManager.isSynchronizationActive()
				&& TransactionSynchronizationManager.getSynchronizations()
					.stream()
					.anyMatch((callback) -> callback.getClass().getName().startsWith("org.springframework.batch."));
	}

	private static boolean holdsLocks(ConnectionHolder holder) {
		Connection connection = holder.getConnection();
		try {
			String sql = HOLDS_LOCKS.get(connection.getMetaData().getDatabaseProductName());
			if (sql == null) {
				return false;
			}
			try (PreparedStatement query = connection.prepareStatement(sql); ResultSet result = query.executeQuery()) {
				return result.next() && result.getBoolean(1);
			}
		}
		catch (SQLException ex) {
			throw SqlErrors.failure("check the caller's transaction", ex);
		}
	}

}
