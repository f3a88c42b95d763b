package dev.sluice.jdbc;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.BatchSink;
import dev.sluice.flow.Message;

/**
 * Hands rows to the user's code, which joins the transaction through Spring.
 *
 * @param <T> the type of the rows
 */
final class SinkRowWriter<T> implements RowWriter<T, T> {

	/** Leaves room for code that binds all its rows as parameters of one statement. */
	private static final int MAX_ROWS = 4096;

	private final BatchSink<T> sink;

	SinkRowWriter(BatchSink<T> sink) {
		this.sink = sink;
	}

	@Override
	public @Nullable T encode(Message<T> message) {
		return message.isTombstone() ? null : message.value();
	}

	@Override
	public long size(T row) {
		return 0;
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	public int write(Connection connection, List<T> rows) throws Exception {
		for (int from = 0; from < rows.size(); from += MAX_ROWS) {
			this.sink.write(new ArrayList<>(rows.subList(from, Math.min(from + MAX_ROWS, rows.size()))));
		}
		return 0;
	}

	@Override
	public String sql() {
		return "";
	}

}
