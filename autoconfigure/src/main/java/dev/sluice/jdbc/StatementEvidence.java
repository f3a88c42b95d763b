package dev.sluice.jdbc;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.jdbc.RecordWriter.Mode;
import dev.sluice.jdbc.WriteFailure.Kind;

/**
 * Decides whether an error such as "permission denied" or "wrong type" is about one row
 * or about the statement. It is about the row if the statement works for another row.
 * <p>
 * The batcher's thread calls this while records are written, and the polling thread when
 * all of them have been acknowledged.
 */
final class StatementEvidence {

	/** A statement that fails for this many records, and has never worked, is wrong. */
	private static final int MAX_UNDECIDED = 100;

	private final RecordWriter writer;

	private final boolean stream;

	private final Map<RowWriter<?, ?>, RecordRows> written = new HashMap<>();

	/** The failures of writers that have not written any row yet. */
	private final Map<RowWriter<?, ?>, Map<Origin, WriteFailure>> undecided = new LinkedHashMap<>();

	StatementEvidence(RecordWriter writer, boolean stream) {
		this.writer = writer;
		this.stream = stream;
	}

	/** Returns a record that the writer has recently written, if there is one. */
	@Nullable RecordRows writtenRecord(RowWriter<?, ?> rowWriter) {
		return this.written.get(rowWriter);
	}

	/**
	 * Notes that the statements work for these records.
	 * @throws RetryTransactionException if that proves earlier records to be bad
	 */
	void noteWritten(List<RecordRows> records) {
		RowWriter<?, ?> previous = null;
		for (RecordRows record : records) {
			for (RecordRows row = record; row != null; row = row.next) {
				if (!row.writer.equals(previous)) {
					previous = row.writer;
					this.written.put(row.writer, record);
				}
			}
		}
		this.undecided.forEach((rowWriter, failures) -> {
			if (this.written.containsKey(rowWriter)) {
				throw WriteFailure.retryWithout(failures, "the statement works for other rows");
			}
		});
	}

	/**
	 * Checks whether the statement still works for a row that it has written before.
	 * @return true if so; false if there is no such row, so that later records must tell
	 */
	boolean provesBad(RecordRows record, WriteFailure failure) {
		RecordRows control = this.written.get(failure.writer());
		if (control == null) {
			Map<Origin, WriteFailure> failures = this.undecided.computeIfAbsent(failure.writer(),
					(rowWriter) -> new LinkedHashMap<>());
			failures.put(record.origin, failure);
			if (failures.size() >= MAX_UNDECIDED) {
				throw withoutEvidence(failure);
			}
			return false;
		}
		WriteFailure again = this.writer.write(List.of(control.firstRowFor(failure.writer())), Mode.UNDO).failure();
		// A repeated row may be refused as a duplicate, which shows that the statement
		// ran.
		if (again != null && again.kind() != Kind.REFUSAL) {
			throw withoutEvidence(again);
		}
		return true;
	}

	/** Fails if a statement has failed for every row that it was given. */
	void checkBeforeCommit() {
		this.undecided.values()
			.stream()
			.flatMap((failures) -> failures.values().stream())
			.findFirst()
			.ifPresent((first) -> {
				throw withoutEvidence(first);
			});
	}

	// A stream whose first record is bad must live to see a good one. A mistake in the
	// statement itself ends it.
	private SluiceException withoutEvidence(WriteFailure failure) {
		return ((this.stream && failure.rowLevel()) ? failure.asOutage() : failure).asSessionFailure("write rows");
	}

}
