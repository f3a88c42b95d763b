package dev.sluice.flow.spi;

import java.time.Duration;

import dev.sluice.flow.RunSeries;

/**
 * A reader that can serve one run of a {@link RunSeries} after the other. The series then
 * keeps the writers open too. With any other reader, each run opens everything anew.
 *
 * @param <R> the values as read
 * @param <T> the rows that they decode to
 */
public interface ReusableReader<R, T> extends Reader<R, T> {

	/**
	 * Looks after the connection between two runs, when all that was polled is committed.
	 * The engine calls this several times a second.
	 * @param idleFor the time since the last run ended
	 * @return false to be closed
	 */
	boolean idle(Duration idleFor);

	/**
	 * Fixes the end of the next run, which goes on where the last one stopped. The
	 * partitions that the reader still holds need not be restored again.
	 * @return false to be closed, and replaced by a new reader
	 */
	boolean startNextRun();

}
