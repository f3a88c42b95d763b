package dev.sluice.flow.spi;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;

/**
 * Takes the outcome of writing one {@link Output}. Only the first outcome counts, however
 * many are reported. No method blocks.
 */
public interface Ack {

	/**
	 * The row is stored, or will be by the writer's next
	 * {@link Participant#prepare(Checkpoint) prepare} or its transaction's commit.
	 */
	void written();

	/**
	 * The output is done, but some of its rows changed nothing, as when an update matches
	 * no row. They are counted as skipped.
	 * @param rows how many
	 */
	default void skipped(int rows) {
		written();
	}

	/**
	 * This row failed on its own, and the writer can still take others. The engine
	 * decides whether that makes a bad record or an outage.
	 * @param cause why; a {@link RowRefusedException} if the destination named the row
	 * @return whether the run goes on
	 */
	boolean rejected(Throwable cause);

	/**
	 * The row was not written, and the writer cannot go on.
	 * @param cause what the run ends with. After an {@link OutageException} a stream
	 * opens a new session instead.
	 */
	void failed(SluiceException cause);

	/**
	 * Says that the row should no longer be written, because an earlier one has failed. A
	 * writer that queues rows asks before it writes one, and then reports it as
	 * {@link #abandoned()}.
	 * @return whether the write is cancelled
	 */
	default boolean isCancelled() {
		return false;
	}

	/**
	 * The row was not written, because it was cancelled or the run has failed already.
	 */
	default void abandoned() {
		failed(new SessionClosingException());
	}

}
