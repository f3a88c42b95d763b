package dev.sluice.jdbc;

import java.time.Duration;
import java.util.List;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Batcher;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.jdbc.RecordWriter.Mode;
import dev.sluice.jdbc.WriteFailure.Kind;

/**
 * Writes the records for one database in batches and in order. A refused batch is halved
 * until the refused records stand alone.
 */
final class RecordBatcher extends Batcher<RecordRows> {

	private static final int BATCH_SIZE = 16_384;

	private static final Duration MAX_WAIT = Duration.ofMillis(50);

	private final RecordWriter writer;

	private final WriteContext context;

	private final StatementEvidence evidence;

	private final DeferredConstraints deferred;

	RecordBatcher(RecordWriter writer, StatementEvidence evidence, DeferredConstraints deferred, WriteContext context) {
		super(context, BATCH_SIZE, MAX_WAIT);
		this.writer = writer;
		this.context = context;
		this.evidence = evidence;
		this.deferred = deferred;
	}

	void queue(RecordRows rows, Ack ack) {
		add(rows, ack);
	}

	@Override
	protected void write(List<Pending<RecordRows>> batch) {
		try {
			this.deferred.countRecords(batch.size());
			writeOrHalve(batch, batch);
		}
		catch (RuntimeException ex) {
			// After an abort the session already has its failure, or is stopping.
			if (!this.writer.isClosed()) {
				throw ex;
			}
		}
	}

	private void writeOrHalve(List<Pending<RecordRows>> queued, List<Pending<RecordRows>> batch) {
		List<Pending<RecordRows>> part = stillWanted(queued);
		if (part.isEmpty()) {
			return;
		}
		List<RecordRows> records = rowsOf(part);
		Mode mode = this.deferred.isDiagnosing() ? Mode.KEEP_IF_COMMITTABLE : Mode.KEEP;
		RecordWriter.Result result = this.writer.write(records, mode);
		WriteFailure failure = result.failure();
		if (failure == null) {
			this.evidence.noteWritten(records);
			acknowledge(part, result.unchanged());
		}
		else if (failure.endsTransaction()) {
			this.deferred.stopDiagnosing();
			throw new PoisonRecordSearch(this.writer, mode, this.context, failure).explain(records, rowsOf(batch),
					this.evidence.writtenRecord(failure.writer()));
		}
		else if (!this.writer.canUndo()) {
			refuseWholeBatch(part, failure);
		}
		else if (part.size() > 1) {
			writeOrHalve(part.subList(0, part.size() / 2), batch);
			writeOrHalve(part.subList(part.size() / 2, part.size()), batch);
		}
		else {
			refuse(part.get(0), failure);
		}
	}

	private static List<RecordRows> rowsOf(List<Pending<RecordRows>> records) {
		return records.stream().map(Pending::row).toList();
	}

	// A bulk insert reports only how many rows changed nothing, and not which ones. The
	// run counts only totals, so they are put down to the first records.
	private static void acknowledge(List<Pending<RecordRows>> records, int unchanged) {
		int left = unchanged;
		for (Pending<RecordRows> record : records) {
			if (left == 0) {
				record.written();
			}
			else {
				int skipped = Math.min(left, record.row().rows());
				record.ack().skipped(skipped);
				left -= skipped;
			}
		}
	}

	/**
	 * Deals with a record that was refused on its own. One that cannot be judged yet is
	 * acknowledged so that more records arrive, and its transaction will not commit.
	 */
	private void refuse(Pending<RecordRows> record, WriteFailure failure) {
		if (this.deferred.isDiagnosing()) {
			this.deferred.addSuspect(record.row(), failure);
			record.written();
		}
		else if (failure.kind() == Kind.UNCLEAR && !this.evidence.provesBad(record.row(), failure)) {
			record.written();
		}
		else {
			reject(record, failure.asRefusal());
		}
	}

	/** Ends the run, which has the policy {@code fail} and no savepoints. */
	private void refuseWholeBatch(List<Pending<RecordRows>> batch, WriteFailure failure) {
		if (failure.kind() == Kind.UNCLEAR) {
			throw failure.asSessionFailure("write rows");
		}
		Throwable refusal = failure.asRefusal();
		reject(batch.get(0), (batch.size() == 1) ? refusal : new InvalidRowException(
				"The batch of " + batch.size() + " rows that starts here was refused: " + Failures.describe(refusal),
				refusal));
	}

}
