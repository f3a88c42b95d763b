package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.RecordWriter.Mode;

/**
 * Writes as many as possible of the records that broke a deferred constraint when they
 * arrived. Some need a row that came later. Others are valid only together, like two rows
 * that refer to each other or the two sides of a booking.
 */
final class SuspectRetry {

	/**
	 * Finding the records that are valid only together takes quadratic time, so each
	 * search may write this many rows. A round trip counts as {@link #ATTEMPT_COST} rows.
	 */
	private static final int SEARCH_BUDGET = 200_000;

	private static final int ATTEMPT_COST = 200;

	private static final int MAX_NEIGHBOURS = 8;

	private final RecordWriter writer;

	private final StatementEvidence evidence;

	/** The records that are not written yet, in order, with how each fails on its own. */
	private final Map<RecordRows, WriteFailure> left;

	private long budget;

	SuspectRetry(RecordWriter writer, StatementEvidence evidence, Map<RecordRows, WriteFailure> suspects) {
		this.writer = writer;
		this.evidence = evidence;
		this.left = suspects;
	}

	/** Returns the records that cannot be committed. */
	Map<RecordRows, WriteFailure> run() {
		List<Runnable> searches = List.of(() -> inHalves(remaining(), false), this::withoutTheReportedRecords,
				() -> inHalves(remaining(), true), this::withNeighbours, this::withoutOneRecord);
		int before;
		do {
			before = this.left.size();
			for (Runnable search : searches) {
				this.budget = SEARCH_BUDGET;
				if (!this.left.isEmpty()) {
					search.run();
				}
			}
		}
		while (this.left.size() < before);
		return this.left;
	}

	private List<RecordRows> remaining() {
		return new ArrayList<>(this.left.keySet());
	}

	/** Going backwards writes a whole chain of children that precede their parents. */
	private void inHalves(List<RecordRows> records, boolean backwards) {
		WriteFailure failure = write(records);
		if (failure != null && records.size() == 1) {
			this.left.put(records.get(0), failure);
		}
		else if (failure != null) {
			List<RecordRows> first = records.subList(0, records.size() / 2);
			List<RecordRows> second = records.subList(records.size() / 2, records.size());
			inHalves(backwards ? second : first, backwards);
			inHalves(backwards ? first : second, backwards);
		}
	}

	/**
	 * Writes all the records together, and drops those that fail on their own with the
	 * very error that the database reports, until the rest is accepted.
	 */
	private void withoutTheReportedRecords() {
		List<RecordRows> records = remaining();
		while (records.size() > 1 && this.budget > 0) {
			WriteFailure failure = write(records);
			if (failure == null || !records.removeIf(
					(record) -> Objects.requireNonNull(this.left.get(record)).fingerprint() == failure.fingerprint())) {
				return;
			}
		}
	}

	private void withNeighbours() {
		for (int size = 2; size <= MAX_NEIGHBOURS; size++) {
			List<RecordRows> records = remaining();
			int from = 0;
			while (from + size <= records.size() && this.budget > 0) {
				boolean written = write(records.subList(from, from + size)) == null;
				from += written ? size : 1;
				// Only fruitless attempts use up the budget.
				this.budget = written ? SEARCH_BUDGET : this.budget;
			}
		}
	}

	private void withoutOneRecord() {
		int count = this.left.size();
		for (int i = 0; count > 2 && i < count && this.left.size() == count && this.budget > 0; i++) {
			List<RecordRows> others = remaining();
			others.remove(i);
			write(others);
		}
	}

	private @Nullable WriteFailure write(List<RecordRows> records) {
		this.budget -= ATTEMPT_COST + records.size();
		WriteFailure failure = this.writer.write(List.copyOf(records), Mode.KEEP_IF_COMMITTABLE).failure();
		if (failure == null) {
			this.evidence.noteWritten(records);
			records.forEach(this.left::remove);
		}
		else if (failure.endsTransaction()) {
			throw failure.asSessionFailure("commit the database transaction");
		}
		return failure;
	}

}
