package dev.sluice.jdbc;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;
import org.jspecify.annotations.Nullable;

/**
 * One destination's rows on their way into the run's transaction.
 *
 * @param <T> the type of the rows
 * @param <E> what is kept of a row until its batch is written
 */
record JdbcWriter<T, E>(RowWriter<T, E> rows, JdbcTransaction transaction) implements Writer<T> {

	@Override
	public @Nullable Output prepare(Message<T> message) {
		return message.isTombstone() ? null
				: this.transaction.batches().of(this.rows, this.rows.encode(message.value()));
	}

	@Override
	public boolean concurrent() {
		return this.rows.concurrent();
	}

	@Override
	public boolean isBacklogged() {
		return this.transaction.batches().isBacklogged();
	}

	@Override
	public void flush() {
		this.transaction.batches().flush();
	}

	@Override
	public void close() {
		this.transaction.batches().close();
		this.transaction.abort();
	}

}
