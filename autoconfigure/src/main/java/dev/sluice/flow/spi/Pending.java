package dev.sluice.flow.spi;

import dev.sluice.flow.SluiceException;

/**
 * A row that waits in a {@link Batcher}. Only its first outcome counts.
 *
 * @param <E> what the row is encoded to
 */
public final class Pending<E> {

	private final E row;

	private final Ack ack;

	private boolean answered;

	Pending(E row, Ack ack) {
		this.row = row;
		this.ack = ack;
	}

	public E row() {
		return this.row;
	}

	public void written() {
		if (answer()) {
			this.ack.written();
		}
	}

	public void skipped(int rows) {
		if (answer()) {
			this.ack.skipped(rows);
		}
	}

	public boolean rejected(Throwable cause) {
		return answer() && this.ack.rejected(cause);
	}

	public void failed(SluiceException cause) {
		if (answer()) {
			this.ack.failed(cause);
		}
	}

	void abandoned() {
		if (answer()) {
			this.ack.abandoned();
		}
	}

	private boolean answer() {
		boolean first = !this.answered;
		this.answered = true;
		return first;
	}

}
