package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.internal.BatchNode.HeldRow;
import dev.sluice.flow.internal.BatchedRecord.Outcome;
import dev.sluice.flow.spi.Failures;

/**
 * What a worker of {@link BatchingLanes} does outside their lock. A failure stays with
 * its {@link Attempt} until the record is the first of its key, and is then retried and
 * judged like that of any step.
 * <p>
 * A call that fails blames nobody. Its records are queued again with half the limit for
 * their next call, until one fails alone.
 */
final class BatchWork {

	private final RecordProcessor processor;

	private final boolean byKey;

	BatchWork(RecordProcessor processor, boolean byKey) {
		this.processor = processor;
		this.byKey = byKey;
	}

	/**
	 * Runs a record's steps between two batch steps.
	 * @return what to wait for before going on with them, or {@code null} if they are
	 * done
	 */
	@Nullable CompletableFuture<?> step(BatchedRecord batched, @Nullable BatchNode from, BatchNode to) {
		InFlightRecord record = batched.record;
		batched.rows = 0;
		if (batched.outcome == Outcome.NOT_BEGUN) {
			batched.outcome = this.processor.begin(record) ? Outcome.GOING_ON : Outcome.GONE;
		}
		else if (!this.processor.mayGoOn(record) && attemptOf(batched).continuations == null) {
			batched.outcome = Outcome.SKIPPING;
		}
		if (batched.outcome != Outcome.GOING_ON) {
			return null;
		}
		CompletableFuture<?> awaited = this.processor.advanceToBatch(record, from);
		Attempt attempt = attemptOf(batched);
		if (attempt.failure != null) {
			batched.outcome = this.processor.retries.failedAhead(attempt, this.byKey) ? Outcome.SKIPPING
					: Outcome.FAILED;
		}
		else if (awaited == null) {
			batched.firstRow = to.nextUncalled(attempt.firstHeld);
			for (HeldRow row = batched.firstRow; row != null; row = to.nextUncalled(row.next)) {
				batched.rows++;
			}
		}
		return awaited;
	}

	/**
	 * Takes the first record of a key the rest of its way.
	 * @return what to wait for before going on, or {@code null} if it has left
	 */
	@Nullable CompletableFuture<?> finish(BatchedRecord batched) {
		boolean goesOn = batched.outcome == Outcome.FINISHING
				|| (batched.outcome != Outcome.GONE && this.processor.begin(batched.record));
		batched.outcome = Outcome.FINISHING;
		CompletableFuture<?> awaited = goesOn ? this.processor.advance(batched.record) : null;
		if (awaited == null) {
			this.processor.leave(batched.record);
		}
		return awaited;
	}

	/**
	 * Calls a batch step.
	 * @return whether a record failed alone, with what looks like an outage
	 */
	boolean call(BatchNode node, List<BatchedRecord> taken) {
		List<BatchedRecord> records = new ArrayList<>(taken.size());
		List<HeldRow> rows = new ArrayList<>(taken.size());
		for (BatchedRecord batched : taken) {
			if (batched.rows > 0 && !this.processor.mayGoOn(batched.record)) {
				batched.outcome = Outcome.SKIPPING;
				batched.rows = 0;
			}
			if (batched.rows > 0) {
				records.add(batched);
				addRows(node, batched, rows);
			}
		}
		if (records.isEmpty()) {
			return false;
		}
		long number = this.processor.numberOfTry(records.get(0).record);
		try {
			node.call(rows);
		}
		catch (Throwable ex) {
			return failed(node, records, Failures.unwrap(ex), number);
		}
		for (BatchedRecord batched : records) {
			batched.rows -= batched.rowsInCall;
			batched.firstRow = node.nextUncalled(batched.firstRow);
			if (batched.rows == 0) {
				attemptOf(batched).pass(node.site);
				this.processor.passedSoFar(attemptOf(batched), number);
			}
		}
		return false;
	}

	private static void addRows(BatchNode node, BatchedRecord batched, List<HeldRow> rows) {
		HeldRow row = batched.firstRow;
		for (int i = 0; i < batched.rowsInCall && row != null; i++, row = node.nextUncalled(row.next)) {
			rows.add(row);
		}
	}

	private boolean failed(BatchNode node, List<BatchedRecord> records, Throwable cause, long number) {
		Suspicion suspicion = this.processor.retries.classify(node.site, cause);
		BatchedRecord first = records.get(0);
		if (records.size() == 1 || suspicion == Suspicion.FATAL) {
			Attempt attempt = attemptOf(first);
			attempt.enter(node.site);
			attempt.number = number;
			attempt.failure = cause;
			first.outcome = Outcome.FAILED;
			return suspicion.isWaitedOut();
		}
		records.forEach((batched) -> batched.callLimit = (records.size() + 1) / 2);
		if (suspicion.isWaitedOut()) {
			// In an outage every half would fail too, each perhaps after a timeout.
			first.callLimit = 1;
		}
		return false;
	}

	private static Attempt attemptOf(BatchedRecord batched) {
		return Objects.requireNonNull(batched.record.attempt);
	}

}
