package dev.sluice.jdbc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Batcher;
import dev.sluice.flow.spi.JoinedOutput;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.WriteContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of all destinations in one transaction, in their order. The unit is the
 * record: when the database refuses one of its rows, it keeps none of them.
 */
final class RecordBatches extends Batcher<RecordBatches.Rows> {

	private final JdbcTransaction transaction;

	RecordBatches(JdbcTransaction transaction, WriteContext context) {
		super(context, 8192, Duration.ofMillis(50));
		this.transaction = transaction;
	}

	<E> Output of(RowWriter<?, E> writer, E row) {
		return new Rows(writer, row);
	}

	@Override
	protected void write(List<Pending<Rows>> batch) {
		try {
			write(batch, this.transaction.canUndo(), (part) -> this.transaction.attempt(() -> writeInOrder(part)));
		}
		catch (RuntimeException ex) {
			if (!this.transaction.isAborted()) {
				throw ex;
			}
		}
	}

	/** Hands each destination as many rows at a time as follow each other. */
	private static void writeInOrder(List<Rows> records) throws Exception {
		RowWriter<?, ?> writer = records.get(0).writer;
		List<Object> run = new ArrayList<>(records.size());
		for (Rows record : records) {
			for (Rows row = record; row != null; row = row.next) {
				if (row.writer != writer) {
					write(writer, run);
					writer = row.writer;
					run = new ArrayList<>();
				}
				run.add(row.row);
			}
		}
		write(writer, run);
	}

	@SuppressWarnings("unchecked") // Each row was encoded by the writer that it is kept
									// with.
	private static <E> void write(RowWriter<?, E> writer, List<Object> rows) throws Exception {
		writer.write((List<E>) rows);
	}

	/** A row, and behind it the later rows of its record. */
	final class Rows implements JoinedOutput {

		private final RowWriter<?, ?> writer;

		private final Object row;

		private @Nullable Rows next;

		private Rows last = this;

		private int count = 1;

		private Rows(RowWriter<?, ?> writer, Object row) {
			this.writer = writer;
			this.row = row;
		}

		private RecordBatches owner() {
			return RecordBatches.this;
		}

		@Override
		public boolean join(Output later) {
			if (!(later instanceof Rows rows) || rows.owner() != owner()) {
				return false;
			}
			this.last.next = rows;
			this.last = rows;
			this.count++;
			return true;
		}

		@Override
		public int rows() {
			return this.count;
		}

		@Override
		public void write(Ack ack) {
			add(this, ack);
		}

	}

}
