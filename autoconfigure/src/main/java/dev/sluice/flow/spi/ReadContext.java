package dev.sluice.flow.spi;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

import dev.sluice.flow.SluiceException;

/**
 * The run, as its reader sees it. For the polling thread alone.
 */
public interface ReadContext extends RunContext {

	boolean stopping();

	/**
	 * Counts towards a limit.
	 * @return the records that were polled and not given back
	 */
	long taken();

	/**
	 * Announces partitions that the reader is about to read.
	 * @param partitions the partitions
	 * @return where to start, for those whose offsets a destination stores
	 */
	Map<Partition, Long> takeOver(Set<Partition> partitions);

	/**
	 * Finishes the records that were begun, commits, and gives back the others. The
	 * reader then starts each partition that it keeps from its committed offset.
	 * @param patience how long the group can wait
	 */
	void handOver(Duration patience);

	/**
	 * Says that the partitions belong to others by now. Nothing more is committed.
	 * @param cause what the run ends or reconnects with
	 */
	void lost(SluiceException cause);

	/**
	 * Reports a gap that the reader has passed.
	 * @param offsets how many offsets were deleted unread
	 */
	void missed(long offsets);

}
