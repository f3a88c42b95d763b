package dev.sluice.flow.internal;

import java.util.Map;
import java.util.Set;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.spi.Partition;

/**
 * Makes finished work last. The polling thread alone calls it.
 */
interface Committer {

	Delivery delivery();

	/** How many more records may be handed to the lanes before the next commit. */
	long room();

	/**
	 * Commits if it is time.
	 * @param caughtUp whether the source has nothing more for now
	 */
	void commitIfDue(boolean caughtUp);

	/**
	 * Commits all finished work, and waits for that.
	 * @return false if it must be tried again after a poll
	 */
	boolean commit();

	/** Whether a failure undoes the work before it too. */
	boolean isAtomic();

	/** Undoes what is not committed, as far as that can be done. */
	void abort();

	/** The counts of the work that lasts. */
	Tally kept();

	Map<Partition, Long> takeOver(Set<Partition> partitions);

}
