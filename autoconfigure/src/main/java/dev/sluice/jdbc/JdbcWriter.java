package dev.sluice.jdbc;

import java.time.Duration;
import java.util.List;

import dev.sluice.flow.spi.BatchingWriter;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;

/**
 * Writes batches of rows into the run's transaction, and finds the rows that the database
 * refuses.
 *
 * @param <T> the type of the rows
 * @param <E> what is kept of a row until its batch is written
 */
final class JdbcWriter<T, E> extends BatchingWriter<T, E> {

	private final RowWriter<T, E> rows;

	private final JdbcTransaction transaction;

	JdbcWriter(RowWriter<T, E> rows, JdbcTransaction transaction, WriteContext context) {
		super(context, 4096, Duration.ofMillis(50));
		this.rows = rows;
		this.transaction = transaction;
	}

	@Override
	protected E encode(T row) {
		return this.rows.encode(row);
	}

	@Override
	public boolean concurrent() {
		return this.rows.concurrent();
	}

	@Override
	protected void write(List<Pending<E>> batch) {
		try {
			write(batch, this.transaction.canUndo(), (part) -> this.transaction.attempt(() -> this.rows.write(part)));
		}
		catch (RuntimeException ex) {
			if (!this.transaction.isAborted()) {
				throw ex;
			}
		}
	}

	@Override
	public Transaction transaction() {
		return this.transaction;
	}

	@Override
	public void close() {
		super.close();
		this.transaction.abort();
	}

}
