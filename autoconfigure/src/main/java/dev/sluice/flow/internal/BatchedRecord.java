package dev.sluice.flow.internal;

import org.jspecify.annotations.Nullable;

/**
 * A record in {@link BatchingLanes}, and its place among the records of its key. The
 * lanes' lock guards it, except that the worker which has taken it may set its outcome.
 */
final class BatchedRecord {

	final InFlightRecord record;

	@Nullable BatchedRecord previous;

	@Nullable BatchedRecord next;

	/** What is next to be done for it; see {@link BatchPhases}. */
	int phase;

	/** Whether a worker has it, or it waits for one or for a call of its own. */
	boolean busy;

	/** Whether it is in its {@link BatchQueue}, so that the next call may take it. */
	boolean queued;

	Outcome outcome = Outcome.NOT_BEGUN;

	/** How many of its rows its batch step has yet to be called for. */
	int rows;

	/** The first of those rows. */
	BatchNode.@Nullable HeldRow firstRow;

	/** How many of them the present call takes. */
	int rowsInCall;

	/** How many rows it has counted towards the bound of the lanes. */
	int heldRows;

	/** The most records with which it may share a call, after one has failed. */
	int callLimit = Integer.MAX_VALUE;

	/** The queue that is paused until this record, which has failed there, is judged. */
	@Nullable BatchQueue paused;

	BatchedRecord(InFlightRecord record) {
		this.record = record;
	}

	/** Says whether it only moves through the phases to keep its place in the order. */
	boolean skipsPhases() {
		return this.outcome == Outcome.SKIPPING || this.outcome == Outcome.GONE;
	}

	/** What has become of a record so far. */
	enum Outcome {

		NOT_BEGUN, GOING_ON,

		/** It has failed, and may be tried again. Its key waits until it has left. */
		FAILED,

		/** It is bad, or must be set aside. That is done when its turn comes. */
		SKIPPING,

		/** It was given back or set aside before it began. */
		GONE,

		/** It is the first of its key, and goes the rest of its way alone. */
		FINISHING

	}

}
