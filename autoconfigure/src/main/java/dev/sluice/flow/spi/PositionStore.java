package dev.sluice.flow.spi;

import java.util.Map;
import java.util.Set;

/**
 * Keeps a source's positions, under its {@link WriteContext#groupId() group id}, in the
 * same transaction as the rows. That is what makes a run exactly once.
 */
public interface PositionStore {

	/**
	 * Loads the positions of partitions that the reader is about to read. From now on, no
	 * earlier owner of these partitions may succeed in committing.
	 * @param partitions the partitions
	 * @return the positions of those that have one
	 */
	Map<Partition, Position> load(Set<Partition> partitions);

	/**
	 * Adds positions to the open transaction, just before it commits.
	 * @param positions those that have changed since the last call or were loaded since,
	 * at least one
	 */
	void store(Map<Partition, Position> positions);

	/**
	 * Ranks this store, for a run that has several transactions. Only the one with the
	 * highest rank holds the positions, and is exactly once.
	 * @return by default 0, which is also a topic's; a database has 100
	 */
	default int rank() {
		return 0;
	}

}
