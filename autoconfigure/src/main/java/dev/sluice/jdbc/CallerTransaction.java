package dev.sluice.jdbc;

import java.sql.Connection;

import javax.sql.DataSource;

import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Finds the connection of the transaction that Spring has open on the calling thread. */
final class CallerTransaction {

	private final DataSource dataSource;

	private final TransactionTemplate mandatory;

	CallerTransaction(DataSource dataSource) {
		this.dataSource = dataSource;
		this.mandatory = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
		this.mandatory.setPropagationBehavior(TransactionDefinition.PROPAGATION_MANDATORY);
	}

	/**
	 * Returns the connection, which the transaction's manager closes.
	 * @throws IllegalStateException if what is written on it might not commit with the
	 * caller's other work
	 */
	Connection connection() {
		// Synchronization ends before the listeners of a finished transaction are called.
		if (!TransactionSynchronizationManager.isActualTransactionActive()
				|| !TransactionSynchronizationManager.isSynchronizationActive()) {
			throw new IllegalStateException("Outbox.add needs an open transaction, so that the record commits with "
					+ "your data. Call it inside @Transactional or a TransactionTemplate, and before the commit.");
		}
		if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
			throw new IllegalStateException("Outbox.add was called in a read-only transaction.");
		}
		if (TransactionSynchronizationManager.getResource(this.dataSource) instanceof ConnectionHolder holder
				&& isManaged(holder)) {
			return holder.getConnection();
		}
		throw new IllegalStateException("Outbox.add was called in a transaction that does not cover the outbox's data "
				+ "source. Use a JDBC or JPA transaction manager, and give it and the outbox the same DataSource.");
	}

	// JdbcTemplate also binds a connection during another resource's transaction, and
	// nobody commits that one. It is marked as synchronized, which JPA's is not.
	private boolean isManaged(ConnectionHolder holder) {
		try {
			return !holder.isSynchronizedWithTransaction()
					|| Boolean.TRUE.equals(this.mandatory.execute((status) -> true));
		}
		catch (IllegalTransactionStateException ex) {
			return false;
		}
	}

}
