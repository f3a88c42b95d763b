package dev.sluice.flow.internal;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The failures at one site ahead of a batch step. Where records overlap, such a failure
 * is reported only in its record's turn, but a success at once. The reports then no
 * longer show which failures came in a row, so this follows the tries in the order in
 * which they began. A row of failures that a success ends is bad, unless it is as long as
 * an outage.
 */
final class FailuresAhead {

	private static final long NONE = Long.MAX_VALUE;

	private final int maxBadInARow;

	/** The failures that are not known to be bad, by the number of their try. */
	private final NavigableMap<Long, Failure> open = new TreeMap<>();

	private volatile boolean empty = true;

	FailuresAhead(int maxBadInARow) {
		this.maxBadInARow = maxBadInARow;
	}

	/**
	 * Notes a try that has failed.
	 * @param overtaken whether a later try has passed already
	 */
	synchronized Failure failed(long attempt, boolean overtaken) {
		Failure failure = new Failure(overtaken ? 0 : 1);
		Map.Entry<Long, Failure> before = this.open.lowerEntry(attempt);
		if (before != null && before.getValue().nextPass > attempt) {
			failure.nextPass = before.getValue().nextPass;
			before.getValue().nextPass = NONE;
		}
		this.open.put(attempt, failure);
		this.empty = false;
		return failure;
	}

	void passed(long attempt) {
		if (!this.empty) {
			endRowAt(attempt);
		}
	}

	private synchronized void endRowAt(long attempt) {
		Map.Entry<Long, Failure> before = this.open.lowerEntry(attempt);
		if (before == null || before.getValue().nextPass < attempt) {
			return;
		}
		before.getValue().nextPass = attempt;
		long start = before.getKey();
		for (Map.Entry<Long, Failure> earlier : this.open.headMap(start, false).descendingMap().entrySet()) {
			if (earlier.getValue().nextPass != NONE) {
				break;
			}
			start = earlier.getKey();
		}
		judgeRowFrom(start);
		// The success may have cut a long row in two.
		judgeRowFrom(attempt);
		this.empty = this.open.isEmpty();
	}

	private void judgeRowFrom(long start) {
		int length = 0;
		for (Map.Entry<Long, Failure> entry : this.open.tailMap(start, true).entrySet()) {
			length += entry.getValue().weight;
			if (length >= this.maxBadInARow) {
				return;
			}
			if (entry.getValue().nextPass != NONE) {
				Map<Long, Failure> row = this.open.subMap(start, true, entry.getKey(), true);
				row.values().forEach((failure) -> failure.bad = true);
				row.clear();
				return;
			}
		}
	}

	/** Says whether as many tries have failed in a row as make an outage. */
	synchronized boolean showAnOutage() {
		return this.open.size() >= this.maxBadInARow && longestRow() >= this.maxBadInARow;
	}

	synchronized int longestRow() {
		int longest = 0;
		int length = 0;
		for (Failure failure : this.open.values()) {
			length += failure.weight;
			longest = Math.max(longest, length);
			length = (failure.nextPass != NONE) ? 0 : length;
		}
		return longest;
	}

	/** Forgets the failures, once their records are judged or are to be tried anew. */
	synchronized void clear() {
		this.open.clear();
		this.empty = true;
	}

	/** One failed try. */
	static final class Failure {

		/** Slow failures among quick successes add nothing to a row's length. */
		private final int weight;

		/** The first try that has passed between this failure and the next. */
		private long nextPass = NONE;

		private volatile boolean bad;

		private Failure(int weight) {
			this.weight = weight;
		}

		boolean isBad() {
			return this.bad;
		}

	}

}
