package dev.sluice.flow.spi;

/**
 * A row that waits in a {@link Batcher}.
 *
 * @param <E> what is kept of the row
 * @param row the encoded row
 * @param ack takes its outcome
 */
public record Pending<E>(E row, Ack ack) {

	public void written() {
		this.ack.written();
	}

}
