package dev.sluice.jdbc;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.jdbc.WriteFailure.Kind;

/**
 * Traces a refused commit to its records, in two more passes over the transaction however
 * many records are bad.
 * <p>
 * The diagnosing pass checks the deferred constraints after every batch. Records that
 * fail are left out as suspects and tried again at the end, when a parent row that came
 * late is there. The last pass is a normal one without the records that still failed.
 * <p>
 * The batcher's thread calls this while records are written, and the polling thread when
 * all of them have been acknowledged.
 */
final class DeferredConstraints {

	private static final String ACTION = "commit the database transaction";

	/** Suspects are held in memory until the end of the transaction. */
	private static final int MAX_SUSPECTS = 100_000;

	private final RecordWriter writer;

	private final StatementEvidence evidence;

	private final RunState state;

	private final Map<RecordRows, WriteFailure> suspects = new LinkedHashMap<>();

	private long records;

	DeferredConstraints(RecordWriter writer, StatementEvidence evidence, RunState state) {
		this.writer = writer;
		this.evidence = evidence;
		this.state = state;
	}

	boolean isDiagnosing() {
		return this.state.recordsToDiagnose > 0;
	}

	/** Makes the next pass a normal one. */
	void stopDiagnosing() {
		this.state.recordsToDiagnose = 0;
	}

	void countRecords(int count) {
		this.records += count;
	}

	void addSuspect(RecordRows record, WriteFailure failure) {
		this.suspects.put(record, failure);
		if (this.suspects.size() > MAX_SUSPECTS) {
			throw failure.asSessionFailure(
					ACTION + ", in which more than " + MAX_SUSPECTS + " records may be bad (set a smaller batchSize)");
		}
	}

	/**
	 * Ends a diagnosing pass that has left records out.
	 * @throws RetryTransactionException to start the normal pass
	 */
	void checkBeforeCommit() {
		if (this.suspects.isEmpty()) {
			return;
		}
		Map<Origin, WriteFailure> bad = new LinkedHashMap<>();
		new SuspectRetry(this.writer, this.evidence, this.suspects).run().forEach((record, failure) -> {
			if (failure.kind() == Kind.UNCLEAR && this.evidence.writtenRecord(failure.writer()) == null) {
				throw failure.asSessionFailure(ACTION);
			}
			bad.put(record.origin, failure);
		});
		stopDiagnosing();
		this.state.inconclusive = !this.state.blamed.addAll(bad.keySet());
		throw WriteFailure.retryWithout(bad, "would not commit them");
	}

	/**
	 * Returns the exception that ends the session after the database refused a commit.
	 */
	SluiceException commitRefused(WriteFailure failure) {
		boolean verdictIsFinal = failure.kind() == Kind.DECLARED_OUTAGE || failure.kind() == Kind.FATAL;
		if (verdictIsFinal || isDiagnosing() || this.state.inconclusive || !this.writer.canUndo()) {
			return failure.asSessionFailure(ACTION);
		}
		this.state.recordsToDiagnose = this.records;
		return new RetryTransactionException("The database refused the commit: " + failure.reason()
				+ ". The transaction must be written again to find the bad records.", Map.of());
	}

	// A stream's transactions may be smaller after a restart, so the records of the
	// refused one can be spread over several.
	void committed() {
		this.state.recordsToDiagnose = Math.max(0, this.state.recordsToDiagnose - this.records);
		if (this.records > 0) {
			this.state.inconclusive = false;
			this.state.blamed.clear();
		}
		this.records = 0;
	}

	/** What one session hands on to the next session of the run. */
	static final class RunState {

		private volatile long recordsToDiagnose;

		/**
		 * Whether the last diagnosis found nothing new, so that another would not help.
		 */
		private volatile boolean inconclusive;

		private final Set<Origin> blamed = new HashSet<>();

	}

}
