package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Threads;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A run's transactions on one database. Spring binds a transaction to a thread, so all
 * work is done on a thread of its own. Writers to that database share it.
 */
final class JdbcTransaction implements Transaction {

	private static final Logger logger = LoggerFactory.getLogger(JdbcTransaction.class);

	/**
	 * Bounds what must be written again for each bad row, where there are no savepoints.
	 */
	private static final int REDONE_BATCH = 500;

	private final Database database;

	private final PlatformTransactionManager manager;

	private final @Nullable Group group;

	private final OffsetsTable offsets;

	private final ExecutorService thread;

	private final RecordBatches batches;

	private final boolean savepoints;

	/** The open transaction's work, where undoing a part means redoing the rest. */
	private final @Nullable List<WriteContext.Call> redo;

	private long batchSize;

	private @Nullable TransactionStatus status;

	private volatile boolean aborted;

	private JdbcTransaction(Database database, WriteContext context) {
		this.database = database;
		this.manager = (database.manager() != null) ? database.manager()
				: new DataSourceTransactionManager(database.dataSource());
		this.group = context.group();
		this.offsets = new OffsetsTable(database.dataSource(), database.offsetsTable());
		this.thread = Executors.newSingleThreadExecutor(Threads.daemons(context.runName(), "database"));
		// JPA marks the whole transaction as failed, whatever a savepoint could undo.
		this.savepoints = this.manager instanceof DataSourceTransactionManager;
		this.redo = (!this.savepoints && context.toleratesBadRecords()) ? new ArrayList<>() : null;
		this.batches = new RecordBatches(this, context);
		this.batchSize = (this.redo != null) ? REDONE_BATCH : Long.MAX_VALUE;
	}

	static JdbcTransaction joinOrOpen(Database database, WriteContext context) {
		for (Transaction other : context.transactions()) {
			if (other instanceof JdbcTransaction jdbc && jdbc.database.dataSource().equals(database.dataSource())
					&& (database.manager() == null || database.manager().equals(jdbc.manager))) {
				return jdbc;
			}
		}
		JdbcTransaction transaction = new JdbcTransaction(database, context);
		if (context.group() != null) {
			try {
				transaction.offsets.ensure(database.initializeSchema());
			}
			catch (RuntimeException ex) {
				throw SqlFaults.failure("check the offsets table", ex);
			}
		}
		return transaction;
	}

	RecordBatches batches() {
		return this.batches;
	}

	void bound(long most) {
		this.batchSize = Math.min(this.batchSize, most);
	}

	/** Whether work that was refused can be undone, and the transaction go on. */
	boolean canUndo() {
		return this.savepoints || this.redo != null;
	}

	/**
	 * Does work in the transaction.
	 * @return what its rows are to be blamed with, if it was refused
	 */
	@Nullable Throwable attempt(WriteContext.Call work) {
		return call("write rows", () -> {
			TransactionStatus open = begin();
			Object savepoint = this.savepoints ? open.createSavepoint() : null;
			try {
				work.run();
				open.flush();
			}
			catch (Exception ex) {
				Throwable refusal = SqlFaults.refusal(ex);
				undo(open, savepoint);
				return Optional.of(refusal);
			}
			if (savepoint != null) {
				open.releaseSavepoint(savepoint);
			}
			else if (this.redo != null) {
				this.redo.add(work);
			}
			return Optional.<Throwable>empty();
		}).orElse(null);
	}

	private void undo(TransactionStatus open, @Nullable Object savepoint) throws Exception {
		if (savepoint != null) {
			open.rollbackToSavepoint(savepoint);
			open.releaseSavepoint(savepoint);
		}
		else if (this.redo != null) {
			rollBack();
			TransactionStatus again = begin();
			for (WriteContext.Call work : this.redo) {
				work.run();
			}
			again.flush();
		}
	}

	private TransactionStatus begin() {
		if (this.aborted) {
			throw new SluiceException("The database transaction was rolled back");
		}
		TransactionStatus open = this.status;
		if (open == null) {
			open = this.manager.getTransaction(TransactionDefinition.withDefaults());
			this.status = open;
			if (this.database.manager() != null
					&& !TransactionSynchronizationManager.hasResource(this.database.dataSource())) {
				throw new SluiceException(this.manager.getClass().getName() + " does not manage the destination's data "
						+ "source, so rows and offsets would not commit together. Give both the same data source.");
			}
		}
		return open;
	}

	private void rollBack() {
		TransactionStatus open = this.status;
		this.status = null;
		if (open != null) {
			this.manager.rollback(open);
		}
	}

	@Override
	public Offsets offsets() {
		return (this.group != null) ? Offsets.STORED : Offsets.NONE;
	}

	@Override
	public long batchSize() {
		return this.batchSize;
	}

	@Override
	public Map<Partition, Long> takeOver(Set<Partition> partitions) {
		Group source = Objects.requireNonNull(this.group);
		this.offsets.identify(source, partitions);
		return call("read the stored offsets", () -> this.offsets.load(source, partitions));
	}

	@Override
	public void commit(Map<Partition, Long> moved) {
		call("commit the database transaction", () -> {
			if (this.group != null && !moved.isEmpty()) {
				begin();
				this.offsets.store(this.group, moved);
			}
			TransactionStatus open = this.status;
			this.status = null;
			if (open != null && open.isRollbackOnly()) {
				// Spring would roll back in silence if the user's code had only marked it
				// so.
				this.manager.rollback(open);
				throw new SluiceException("The destination's code has marked the transaction as rollback-only");
			}
			if (open != null) {
				this.manager.commit(open);
			}
			if (this.redo != null) {
				this.redo.clear();
			}
			return true;
		});
	}

	@Override
	public void abort() {
		if (this.thread.isShutdown()) {
			return;
		}
		this.aborted = true;
		Future<?> rolledBack = this.thread.submit(this::rollBack);
		this.thread.shutdown();
		try {
			rolledBack.get(3, TimeUnit.SECONDS);
		}
		catch (ExecutionException | TimeoutException ex) {
			logger.debug("The transaction ends with its connection, or after the call that it waits for", ex);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	boolean isAborted() {
		return this.aborted;
	}

	private <R> R call(String action, Callable<R> work) {
		try {
			return this.thread.submit(work).get();
		}
		catch (ExecutionException ex) {
			Throwable cause = Objects.requireNonNull(ex.getCause());
			throw (cause instanceof ConnectionLostException lost) ? lost : SqlFaults.failure(action, cause);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new SluiceException("Interrupted while waiting to " + action, ex);
		}
	}

}
