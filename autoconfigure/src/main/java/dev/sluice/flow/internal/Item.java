package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.JoinedOutput;
import dev.sluice.flow.spi.Output;

/**
 * One record on its way through the engine. One lane at a time owns the plain fields; the
 * polling thread reads the counts once the record is finished.
 */
final class Item implements Ack {

	private static final AtomicIntegerFieldUpdater<Item> HOLDS = AtomicIntegerFieldUpdater.newUpdater(Item.class,
			"holds");

	private static final int WAITING = -1;

	private static final int GIVEN_BACK = -2;

	final Slice slice;

	final Origin origin;

	private @Nullable Message<Object> record;

	/** The record's place among all that the session has read. */
	final long sequence;

	/** WAITING, GIVEN_BACK, or how many lanes and writes still work on it. */
	private volatile int holds = WAITING;

	private volatile boolean spoiled;

	Stage stage = Stage.READ;

	@Nullable Message<Object> decoded;

	/** What work done ahead of the record's turn threw. */
	@Nullable Throwable fault;

	@Nullable Retries retries;

	@Nullable List<Continuation> continuations;

	/** The next record of its key, which waits for this one. */
	@Nullable Item successor;

	@Nullable Object orderKey;

	private @Nullable Output output;

	private @Nullable List<Output> moreOutputs;

	private @Nullable List<JoinedOutput> joined;

	int written;

	int skipped;

	int filtered;

	boolean deadLettered;

	boolean bad;

	Item(Slice slice, Message<Object> record, long sequence) {
		this.slice = slice;
		this.origin = record.origin();
		this.record = record;
		this.sequence = sequence;
	}

	Message<Object> record() {
		return Objects.requireNonNull(this.record);
	}

	/** Claims the record for a lane, unless it was given back. */
	boolean begin() {
		return HOLDS.compareAndSet(this, WAITING, 1);
	}

	/** Gives the record back, unless a lane has begun it. */
	boolean giveBack() {
		if (HOLDS.compareAndSet(this, WAITING, GIVEN_BACK)) {
			this.slice.settle(false);
		}
		return this.holds == GIVEN_BACK;
	}

	void hold() {
		HOLDS.incrementAndGet(this);
	}

	void release() {
		if (HOLDS.decrementAndGet(this) == 0) {
			this.slice.settle(!this.spoiled);
		}
	}

	boolean isFinished() {
		return this.holds == 0 && !this.spoiled;
	}

	void stage(Output next) {
		if (next instanceof JoinedOutput joinable) {
			stageJoined(joinable);
			return;
		}
		if (this.output == null) {
			this.output = next;
			return;
		}
		if (this.moreOutputs == null) {
			this.moreOutputs = new ArrayList<>();
		}
		this.moreOutputs.add(next);
	}

	private void stageJoined(JoinedOutput next) {
		if (this.joined == null) {
			this.joined = new ArrayList<>(1);
		}
		for (JoinedOutput earlier : this.joined) {
			if (earlier.join(next)) {
				return;
			}
		}
		this.joined.add(next);
	}

	void await(Continuation continuation) {
		if (this.continuations == null) {
			this.continuations = new ArrayList<>(1);
		}
		this.continuations.add(continuation);
	}

	/** Forgets all that a failed try did. */
	void reset() {
		this.stage = Stage.READ;
		this.decoded = null;
		this.fault = null;
		this.continuations = null;
		this.output = null;
		this.moreOutputs = null;
		this.joined = null;
		this.skipped = 0;
		this.filtered = 0;
	}

	void writeOutputs() {
		Output first = this.output;
		List<Output> more = this.moreOutputs;
		List<JoinedOutput> groups = this.joined;
		this.output = null;
		this.moreOutputs = null;
		this.joined = null;
		if (!this.slice.badRecords.needsRecords()) {
			// Most records in flight only wait for their acknowledgement, and the
			// collector would copy them all.
			this.record = null;
		}
		this.written = ((first != null) ? 1 : 0) + ((more != null) ? more.size() : 0);
		if (groups != null) {
			groups.forEach((group) -> this.written += group.rows());
			groups.forEach((group) -> write(group, (group.rows() == 1) ? this : new RowsAck(this, group.rows())));
		}
		if (first != null) {
			write(first, this);
		}
		if (more != null) {
			more.forEach((next) -> write(next, this));
		}
	}

	private void write(Output next, Ack ack) {
		hold();
		try {
			next.write(ack);
		}
		catch (RuntimeException | Error ex) {
			failed(Faults.asFailure(ex));
		}
	}

	@Override
	public void written() {
		release();
	}

	@Override
	public void skipped(int rows) {
		synchronized (this) {
			this.written -= rows;
			this.skipped += rows;
		}
		release();
	}

	@Override
	public boolean rejected(Throwable cause) {
		return rejected(cause, 1);
	}

	private boolean rejected(Throwable cause, int rows) {
		synchronized (this) {
			this.written -= rows;
		}
		boolean goesOn = this.slice.badRecords.handle(this, cause, false);
		release();
		return goesOn;
	}

	@Override
	public void failed(SluiceException cause) {
		spoil(cause);
		release();
	}

	/** Keeps the record from ever being committed, and ends the session. */
	void spoil(SluiceException cause) {
		this.spoiled = true;
		this.slice.halt.fail(cause, this.sequence);
	}

	/** The outcome of several rows that are written together. */
	private record RowsAck(Item item, int rows) implements Ack {

		@Override
		public void written() {
			this.item.written();
		}

		@Override
		public void skipped(int rows) {
			this.item.skipped(rows);
		}

		@Override
		public boolean rejected(Throwable cause) {
			return this.item.rejected(cause, this.rows);
		}

		@Override
		public void failed(SluiceException cause) {
			this.item.failed(cause);
		}

	}

	enum Stage {

		READ, DECODED, STEPPED

	}

	/** The rest of a row's way, to be taken when a call has completed. */
	record Continuation(CompletableFuture<?> call, Runnable rest) {

	}

}
