package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.BatchStep;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.RowSizes;

/**
 * The node of a batch step. It leaves each message with its {@link Attempt}, tombstones
 * too, so that they stay in order. {@link BatchingLanes} then call the step for the rows
 * of many records. A record that is tried again gets calls of its own.
 */
final class BatchNode implements Node {

	/** The number of rows in the lanes bounds the heap of records below this size. */
	private static final int SMALL_RECORD = 1024;

	final BatchStep<Object, Object> step;

	final int site;

	private final Node next;

	@SuppressWarnings("unchecked") // Flow has checked the types of the rows.
	BatchNode(BatchStep<?, ?> step, int site, Node next) {
		this.step = (BatchStep<Object, Object>) step;
		this.site = site;
		this.next = next;
	}

	@Override
	public void accept(Message<Object> message, Attempt attempt) {
		HeldRow row = new HeldRow(this, message);
		if (attempt.firstHeld != null || attempt.record.size >= SMALL_RECORD) {
			attempt.enter(this.site);
			long before = attempt.bytes;
			attempt.countRow(RowSizes.of(message));
			row.bytes = attempt.bytes - before;
		}
		attempt.hold(row);
	}

	/** Gives the first row, from the given one on, for which this step must be called. */
	@Nullable HeldRow nextUncalled(@Nullable HeldRow from) {
		HeldRow row = from;
		while (row != null && (!row.node.equals(this) || row.called)) {
			row = row.next;
		}
		return row;
	}

	/** Calls the step, and gives each row its result. */
	void call(List<HeldRow> rows) {
		List<Object> values = new ArrayList<>(rows.size());
		rows.forEach((row) -> values.add(row.message.value()));
		List<@Nullable Object> results = this.step.call(values);
		for (int i = 0; i < rows.size(); i++) {
			rows.get(i).result = results.get(i);
			rows.get(i).called = true;
		}
	}

	/** Passes on all that one try has left here. */
	void passOn(Attempt attempt) {
		callAlone(attempt);
		for (HeldRow row = attempt.takeHeld(); row != null;) {
			HeldRow following = row.next;
			if (row.node.equals(this)) {
				passOn(row, attempt);
			}
			else {
				attempt.hold(row);
			}
			row = following;
		}
	}

	private void passOn(HeldRow row, Attempt attempt) {
		attempt.bytes -= row.bytes;
		if (row.message.isTombstone()) {
			this.next.accept(row.message, attempt);
		}
		else {
			this.next.acceptRow(row.result, row.message, attempt);
		}
	}

	private void callAlone(Attempt attempt) {
		HeldRow row = nextUncalled(attempt.firstHeld);
		while (row != null) {
			List<HeldRow> rows = new ArrayList<>();
			for (; row != null && rows.size() < this.step.size(); row = nextUncalled(row.next)) {
				rows.add(row);
			}
			attempt.enter(this.site);
			call(rows);
			if (row == null) {
				attempt.pass(this.site);
			}
		}
	}

	/** A message at a batch step. */
	static final class HeldRow {

		final BatchNode node;

		final Message<Object> message;

		@Nullable HeldRow next;

		private boolean called;

		private @Nullable Object result;

		private long bytes;

		HeldRow(BatchNode node, Message<Object> message) {
			this.node = node;
			this.message = message;
			this.called = message.isTombstone();
		}

	}

}
