package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.List;

import dev.sluice.flow.BatchSink;

/**
 * Puts rows into the transaction of the calling thread.
 *
 * @param <T> the type of the rows
 * @param <E> what is kept of a row until its batch is written
 */
interface RowWriter<T, E> {

	E encode(T row);

	/** Whether encoding is thread-safe. */
	boolean concurrent();

	void write(List<E> rows) throws Exception;

	/**
	 * The user's own code.
	 *
	 * @param <T> the type of the rows
	 */
	record OfCode<T>(BatchSink<T> code) implements RowWriter<T, T> {

		/** Few enough for code that makes one statement's parameters of them. */
		private static final int MOST_ROWS = 4096;

		@Override
		public T encode(T row) {
			return row;
		}

		@Override
		public boolean concurrent() {
			return true;
		}

		@Override
		public void write(List<T> rows) throws Exception {
			for (int from = 0; from < rows.size(); from += MOST_ROWS) {
				this.code.write(new ArrayList<>(rows.subList(from, Math.min(from + MOST_ROWS, rows.size()))));
			}
		}

	}

}
