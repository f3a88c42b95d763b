package dev.sluice.flow.spi;

import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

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
	 * Changes or deletes positions of the group, at once or with the next commit. This
	 * takes no partition over, and must not undo a position that another run has stored
	 * meanwhile. By default all positions stay as they are.
	 * @param revision is shown each stored position
	 */
	default void revise(Revision revision) {
	}

	/**
	 * Ranks this store, for a run that has several transactions. Only the one with the
	 * highest rank holds the positions, and is exactly once.
	 * @return by default 0, which is also a topic's; a database has 100
	 */
	default int rank() {
		return 0;
	}

	/**
	 * Decides what becomes of stored positions.
	 */
	@FunctionalInterface
	interface Revision {

		/**
		 * Judges one position, which may be of another kind of source.
		 * @param partition whose position it is
		 * @param stored the position
		 * @return the position to keep, or {@code null} to delete it
		 */
		@Nullable Position apply(Partition partition, Position stored);

	}

}
