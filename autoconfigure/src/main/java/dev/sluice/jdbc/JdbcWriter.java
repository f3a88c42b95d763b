package dev.sluice.jdbc;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;

/**
 * Encodes one destination's rows and queues them for the session's transaction.
 *
 * @param <T> the type of the rows
 * @param <E> what is kept of a row until its batch is written
 */
record JdbcWriter<T, E>(RowWriter<T, E> rows, JdbcTransaction transaction) implements Writer<T> {

	@Override
	public @Nullable Output encode(Message<T> message) {
		return encode(message, message);
	}

	@Override
	public @Nullable Output encode(Message<T> message, Message<?> read) {
		E row = this.rows.encode(message);
		if (row == null) {
			return null;
		}
		return new RecordRows(this.transaction.batcher(), read.origin(), this.rows, row, this.rows.size(row));
	}

	@Override
	public boolean concurrent() {
		return this.rows.concurrent();
	}

	@Override
	public boolean isBacklogged() {
		return this.transaction.batcher().isBacklogged();
	}

	@Override
	public void flush() {
		this.transaction.batcher().flush();
	}

	@Override
	public void close() {
		this.transaction.batcher().close();
		this.transaction.abort();
	}

}
