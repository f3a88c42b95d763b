package dev.sluice.flow.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.JoinedOutput;
import dev.sluice.flow.spi.Output;

/**
 * One call of {@link Output#write}, and its acknowledgement.
 */
final class RowWrite implements Ack {

	private static final AtomicIntegerFieldUpdater<RowWrite> ANSWERED = AtomicIntegerFieldUpdater
		.newUpdater(RowWrite.class, "answered");

	final InFlightRecord record;

	final RowWrites destination;

	/** Its place among the rows of its record. */
	final int index;

	@Nullable Output output;

	@Nullable RowWrite next;

	int rows = 1;

	long size;

	/** Whether a later row has been written since this one last failed. */
	boolean overtaken;

	@SuppressWarnings("unused") // It is used through its updater.
	private volatile int answered;

	RowWrite(InFlightRecord record, RowWrites destination, Output output, int index, long size) {
		this.record = record;
		this.destination = destination;
		this.output = output;
		this.index = index;
		this.size = size;
	}

	/** Takes in a later row of the record, if the destination writes them together. */
	boolean join(Output later, long laterSize) {
		if (this.output instanceof JoinedOutput joined && joined.join(later)) {
			this.rows = joined.rows();
			this.size += laterSize;
			return true;
		}
		return false;
	}

	/**
	 * Gives a new write of the same output, so that a late answer to this one is ignored.
	 */
	RowWrite again() {
		RowWrite again = new RowWrite(this.record, this.destination, Objects.requireNonNull(this.output), this.index,
				this.size);
		again.rows = this.rows;
		again.overtaken = this.overtaken;
		return again;
	}

	private boolean isFirstAnswer() {
		boolean first = this.answered == 0 && ANSWERED.compareAndSet(this, 0, 1);
		if (first) {
			this.destination.answered(this);
		}
		return first;
	}

	@Override
	public void written() {
		if (isFirstAnswer()) {
			this.destination.written(this);
		}
	}

	@Override
	public void skipped(int unchanged) {
		if (isFirstAnswer()) {
			synchronized (this.record) {
				this.record.written -= unchanged;
				this.record.skipped += unchanged;
			}
			this.destination.written(this);
		}
	}

	@Override
	public boolean rejected(Throwable cause) {
		return !isFirstAnswer() || this.destination.rejected(this, cause);
	}

	@Override
	public void failed(SluiceException cause) {
		if (isFirstAnswer()) {
			this.destination.failed(this, cause);
		}
	}

	@Override
	public void abandoned() {
		if (isFirstAnswer()) {
			this.destination.abandoned(this);
		}
	}

	@Override
	public boolean isCancelled() {
		return this.destination.isCancelled(this);
	}

}
