package dev.sluice.flow.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.internal.BatchedRecord.Outcome;

/**
 * Decides what may be done next for each record of {@link BatchingLanes}. A record goes
 * through <em>phases</em>: in the odd ones a batch step is called, and in the even ones
 * run the steps before, between and after those. It enters a phase when the record before
 * it with its key has left that phase, or together with it in one call. So a key's
 * records gather in a batch, and never overtake each other. The lanes' lock guards it.
 */
final class BatchPhases {

	final List<BatchQueue> queues = new ArrayList<>();

	/** Records that can begin. */
	final Deque<BatchedRecord> fresh = new ArrayDeque<>();

	/** Records that have begun, and can go on. */
	final Deque<BatchedRecord> onward = new ArrayDeque<>();

	private final int lastPhase;

	private final int[] inPhase;

	/** The last record of each key that has one in the lanes. */
	private final Map<Object, BatchedRecord> newest = new HashMap<>();

	private long heldRows;

	BatchPhases(List<BatchNode> nodes) {
		nodes.forEach((node) -> this.queues.add(new BatchQueue(node, 2 * this.queues.size() + 1)));
		this.lastPhase = 2 * nodes.size();
		this.inPhase = new int[this.lastPhase + 1];
	}

	void add(InFlightRecord record) {
		BatchedRecord added = new BatchedRecord(record);
		BatchedRecord previous = (record.orderKey != null) ? this.newest.put(record.orderKey, added) : null;
		if (previous != null) {
			added.previous = previous;
			previous.next = added;
		}
		this.inPhase[0]++;
		schedule(added);
	}

	/** Says whether a record that can go on is to go all of its remaining way. */
	boolean isLast(BatchedRecord record) {
		return record.phase == this.lastPhase || record.outcome == Outcome.FAILED
				|| record.outcome == Outcome.FINISHING;
	}

	/** Gives the batch step of a phase, if it has one. */
	@Nullable BatchNode nodeOf(int phase) {
		return (phase > 0 && phase < this.lastPhase) ? this.queues.get(phase / 2).node : null;
	}

	/** Counts the records that have not yet reached a phase. */
	int before(int phase) {
		int records = 0;
		for (int earlier = 0; earlier < phase; earlier++) {
			records += this.inPhase[earlier];
		}
		return records;
	}

	/** Counts the rows that have reached a batch step and not gone on from it. */
	long heldRows() {
		return this.heldRows;
	}

	void holdRows(BatchedRecord record, int rows) {
		this.heldRows += rows - record.heldRows;
		record.heldRows = rows;
	}

	/** Takes back a record after the steps of one phase. */
	void stepped(BatchedRecord record) {
		record.busy = false;
		holdRows(record, record.rows);
		if (record.outcome != Outcome.FAILED) {
			moveOn(record);
		}
		scheduleFrom(record);
	}

	/** Takes back the records of a call. Those that have rows left are queued again. */
	void called(List<BatchedRecord> records) {
		records.forEach((record) -> record.busy = false);
		records.forEach(this::scheduleFrom);
	}

	/** Lets go of a record that was the first of its key. */
	void remove(BatchedRecord record) {
		this.inPhase[record.phase]--;
		BatchedRecord next = record.next;
		if (next != null) {
			record.next = null;
			next.previous = null;
			scheduleFrom(next);
		}
		else if (record.record.orderKey != null) {
			this.newest.remove(record.record.orderKey);
		}
	}

	private void moveOn(BatchedRecord record) {
		this.inPhase[record.phase]--;
		this.inPhase[++record.phase]++;
		record.callLimit = Integer.MAX_VALUE;
	}

	private void scheduleFrom(BatchedRecord first) {
		schedule(first);
		BatchedRecord record = first.next;
		while (record != null && schedule(record)) {
			record = record.next;
		}
	}

	/**
	 * Takes a record as far as it can go without work.
	 * @return whether that may let the next record of its key go on
	 */
	private boolean schedule(BatchedRecord record) {
		if (record.busy || record.queued) {
			return false;
		}
		int before = record.phase;
		while (!isLast(record) && isClear(record) && (record.skipsPhases() || (isCall(record) && record.rows == 0))) {
			moveOn(record);
		}
		BatchedRecord previous = record.previous;
		if (isLast(record) ? previous == null : (!isCall(record) && isClear(record))) {
			record.busy = true;
			((record.phase == 0 && !isLast(record)) ? this.fresh : this.onward).add(record);
		}
		else if (!isLast(record) && isCall(record) && (isClear(record) || (previous != null && previous.queued))) {
			this.queues.get(record.phase / 2).add(record, isClear(record));
		}
		return record.queued || record.phase != before;
	}

	private static boolean isCall(BatchedRecord record) {
		return record.phase % 2 == 1;
	}

	private static boolean isClear(BatchedRecord record) {
		return record.previous == null || record.previous.phase > record.phase;
	}

}
