package dev.sluice.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionStatus;

import dev.sluice.flow.spi.WriteContext;

/**
 * Writes groups of records into the open transaction, each group completely or not at
 * all. Every method runs its work on the {@link DatabaseThread} and waits for it.
 */
final class RecordWriter {

	/** Without savepoints, this bounds the records written again for each bad one. */
	private static final int MAX_REPEATED_RECORDS = 500;

	private final LocalTransaction transaction;

	private final DatabaseThread thread;

	private final WriteContext context;

	/** The transaction's writes so far, if a failed write is undone by repeating them. */
	private final List<List<RecordRows>> history = new ArrayList<>();

	private @Nullable RowWriter<?, ?> lastWriter;

	/** The writer that may hold rows, which must be written before any others. */
	private @Nullable RowWriter<?, ?> holder;

	RecordWriter(LocalTransaction transaction, DatabaseThread thread, WriteContext context) {
		this.transaction = transaction;
		this.thread = thread;
		this.context = context;
	}

	/** Whether the transaction can go on after a refused write. */
	boolean canUndo() {
		return this.transaction.hasSavepoints() || keepsHistory();
	}

	private boolean keepsHistory() {
		return !this.transaction.hasSavepoints() && this.context.toleratesBadRecords();
	}

	long maxRecordsPerTransaction() {
		return keepsHistory() ? MAX_REPEATED_RECORDS : Long.MAX_VALUE;
	}

	boolean isClosed() {
		return this.transaction.isClosed();
	}

	Result write(List<RecordRows> records, Mode mode) {
		return this.thread.call("write rows", () -> attempt(records, mode));
	}

	/** Writes records in a transaction of their own, which is then rolled back. */
	@Nullable WriteFailure tryInNewTransaction(List<RecordRows> records, Mode mode) {
		return this.thread.call("write rows", () -> {
			rollBack();
			Result result = attempt(records, mode);
			rollBack();
			return result;
		}).failure();
	}

	/**
	 * Commits the transaction.
	 * @param lastWrite runs inside the transaction, just before the commit
	 * @return the failure, if the database refused the rows
	 */
	@Nullable WriteFailure commit(Runnable lastWrite) {
		return this.thread.<@Nullable WriteFailure>call("commit the database transaction", () -> {
			writeHeld();
			lastWrite.run();
			RowWriter<?, ?> writer = this.lastWriter;
			this.lastWriter = null;
			this.history.clear();
			try {
				this.transaction.commit();
				return null;
			}
			catch (RuntimeException ex) {
				if (writer == null || SqlErrors.sqlCause(ex) == null) {
					throw ex;
				}
				WriteFailure failure = WriteFailure.of(ex, writer, false, this.context);
				// After an outage the outcome is unknown, unless a trigger raised the
				// error.
				if (SqlErrors.isOutage(ex) && !failure.rowLevel()) {
					throw ex;
				}
				return failure;
			}
		});
	}

	private Result attempt(List<RecordRows> records, Mode mode) throws Exception {
		TransactionStatus open = this.transaction.begin();
		if (mode == Mode.KEEP && this.transaction.hasSavepoints() && hold(records.get(0).writer, records)) {
			return new Result(0, null);
		}
		// This precedes the savepoint, because the held rows have been acknowledged.
		writeHeld();
		Object savepoint = this.transaction.hasSavepoints() ? open.createSavepoint() : null;
		int unchanged;
		try {
			unchanged = writeInOrder(records, open);
			if (mode == Mode.KEEP_IF_COMMITTABLE) {
				execute("set constraints all immediate");
				execute("set constraints all deferred");
			}
			if (mode != Mode.UNDO && savepoint != null) {
				open.releaseSavepoint(savepoint);
			}
		}
		catch (Throwable ex) {
			WriteFailure failure = recover(ex, open, savepoint);
			boolean refusedAlone = records.size() == 1 && !failure.endsTransaction() && canUndo();
			return new Result(0, refusedAlone ? withColumns(failure, ex, failure.writer(), records.get(0)) : failure);
		}
		if (mode == Mode.UNDO) {
			undo(open, savepoint);
		}
		else if (keepsHistory()) {
			this.history.add(records);
		}
		return new Result(unchanged, null);
	}

	@SuppressWarnings("unchecked") // Each row is kept with the writer that encoded it.
	private <E> boolean hold(RowWriter<?, E> writer, List<RecordRows> records) throws SQLException {
		if (!writer.mayHold()) {
			return false;
		}
		List<E> rows = new ArrayList<>(records.size());
		for (RecordRows record : records) {
			for (RecordRows row = record; row != null; row = row.next) {
				if (!row.writer.equals(writer)) {
					return false;
				}
				rows.add((E) row.row);
			}
		}
		if (!writer.equals(this.holder)) {
			writeHeld();
		}
		this.holder = writer;
		return writer.hold(this.transaction.connection(), rows);
	}

	private void writeHeld() throws SQLException {
		RowWriter<?, ?> writer = this.holder;
		this.holder = null;
		if (writer != null) {
			writer.writeHeld(this.transaction.connection());
		}
	}

	/** Undoes a failed write, or rolls back if the transaction cannot go on. */
	private WriteFailure recover(Throwable thrown, TransactionStatus open, @Nullable Object savepoint)
			throws Exception {
		RowWriter<?, ?> writer = Objects.requireNonNull(this.lastWriter);
		boolean crashed = SqlErrors.sqlCause(thrown) == null
				&& (!(writer instanceof SinkRowWriter) || SqlErrors.passedThroughDriver(thrown));
		// After a fail-over, only a new connection reaches the new primary.
		if (crashed || SqlErrors.isReadOnly(thrown)) {
			this.transaction.discardConnection();
		}
		WriteFailure failure = WriteFailure.of(thrown, writer, crashed, this.context);
		if (failure.endsTransaction() || !canUndo()) {
			rollBack();
			return failure;
		}
		try {
			undo(open, savepoint);
			return failure;
		}
		catch (RuntimeException ex) {
			if (savepoint == null) {
				throw ex;
			}
			this.transaction.discardConnection();
			rollBack();
			return failure.asOutage();
		}
	}

	/** Adds the column to an error about a value, if the database has not named it. */
	@SuppressWarnings("unchecked") // Each row is kept with the writer that encoded it.
	private <E> WriteFailure withColumns(WriteFailure failure, Throwable thrown, RowWriter<?, E> writer,
			RecordRows record) throws SQLException {
		SQLException error = SqlErrors.sqlCause(thrown);
		if (error == null || !String.valueOf(error.getSQLState()).startsWith("22") || RefusedPart.of(error) != null) {
			return failure;
		}
		SuspectColumns suspects = new SuspectColumns(error.getSQLState());
		for (RecordRows row = record; row != null; row = row.next) {
			if (row.writer.equals(writer)) {
				writer.examine(this.transaction.connection(), (E) row.row, suspects);
			}
		}
		return failure.inColumns(suspects.names());
	}

	private void undo(TransactionStatus open, @Nullable Object savepoint) throws Exception {
		if (savepoint != null) {
			open.rollbackToSavepoint(savepoint);
			open.releaseSavepoint(savepoint);
			return;
		}
		this.transaction.rollBack();
		TransactionStatus again = this.transaction.begin();
		for (List<RecordRows> records : this.history) {
			writeInOrder(records, again);
		}
	}

	private void rollBack() {
		if (this.holder != null) {
			this.holder.dropHeld();
			this.holder = null;
		}
		this.history.clear();
		this.transaction.rollBack();
	}

	private void execute(String sql) throws SQLException {
		try (PreparedStatement statement = this.transaction.connection().prepareStatement(sql)) {
			statement.execute();
		}
	}

	/** Hands each destination all the rows that follow each other in one call. */
	private int writeInOrder(List<RecordRows> records, TransactionStatus open) throws Exception {
		RowWriter<?, ?> writer = records.get(0).writer;
		List<Object> rows = new ArrayList<>(records.size());
		int unchanged = 0;
		for (RecordRows record : records) {
			for (RecordRows row = record; row != null; row = row.next) {
				if (!row.writer.equals(writer)) {
					unchanged += writeRows(writer, rows, open);
					writer = row.writer;
					rows = new ArrayList<>();
				}
				rows.add(row.row);
			}
		}
		return unchanged + writeRows(writer, rows, open);
	}

	@SuppressWarnings("unchecked") // Each row is kept with the writer that encoded it.
	private <E> int writeRows(RowWriter<?, E> writer, List<Object> rows, TransactionStatus open) throws Exception {
		this.lastWriter = writer;
		int unchanged = writer.write(this.transaction.connection(), (List<E>) rows);
		// JPA's pending entities must reach the database before the next writer's rows.
		open.flush();
		return unchanged;
	}

	/** What happens to rows that the database accepts. */
	enum Mode {

		KEEP,

		/** They are kept only if they also satisfy the deferred constraints. */
		KEEP_IF_COMMITTABLE,

		/** They are undone, because they were written only to see whether that works. */
		UNDO

	}

	/**
	 * The outcome of a write.
	 *
	 * @param unchanged how many rows changed nothing
	 * @param failure why nothing was written, or null on success
	 */
	record Result(int unchanged, @Nullable WriteFailure failure) {
	}

}
