package dev.sluice.flow.spi;

import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

import dev.sluice.flow.SluiceException;

/**
 * The run, as its reader sees it. Call these methods only from {@link Reader#poll()},
 * {@link Reader#keepAlive()} and {@link Reader#state()}.
 */
public interface ReadContext extends RunContext {

	/**
	 * Says whether the run has been asked to stop, so that a long wait can end early.
	 * This may also be asked while the source is being opened.
	 * @return whether it is stopping
	 */
	boolean stopping();

	/**
	 * Counts towards a limit.
	 * @return the records that the run has polled and not given back
	 */
	long taken();

	/**
	 * Gives the network's limit, for a reader that shares it among its partitions. The
	 * engine holds any other reader to it.
	 * @return the most records that the run takes
	 */
	default long limit() {
		return Long.MAX_VALUE;
	}

	/**
	 * Says what the network writes to, so that a source can leave out its own output.
	 * @return the {@link DestinationConnector#resource() resources} of its destinations,
	 * that of the dead letters included
	 */
	default Set<Object> destinationResources() {
		return Set.of();
	}

	/**
	 * Announces partitions that the reader is about to read, and asks where to start.
	 * @param partitions the partitions
	 * @return the positions that a destination stores. For a reader without a group id
	 * they are those of this run's last commit. They win over any that the reader keeps
	 * itself.
	 */
	Map<Partition, Position> restore(Set<Partition> partitions);

	/**
	 * Says whether a destination commits the reader's positions with its rows.
	 * @return false if the reader has to save them itself
	 */
	default boolean storesPositions() {
		return false;
	}

	/**
	 * Leaves partitions out of later checkpoints, which keeps those small for a source
	 * whose partitions end, as files do. A partition may be restored again later, and its
	 * offsets may then start anew.
	 * @param partitions partitions of which all that was polled is committed
	 */
	default void release(Set<Partition> partitions) {
	}

	/**
	 * Changes or deletes the positions that a destination stores, for a source whose
	 * partitions go away. Call it while all that was polled is committed.
	 * @param revision is shown each position of the group
	 */
	default void revise(PositionStore.Revision revision) {
	}

	/**
	 * Lets a reader forget what it keeps for {@link Reader#positionAt} during a long
	 * transaction.
	 * @param partition a partition that the reader has polled
	 * @return the lowest offset whose position may still be asked for, if that is known
	 */
	default OptionalLong firstUnfinished(Partition partition) {
		return OptionalLong.empty();
	}

	/**
	 * Prepares for partitions to go to another instance. The engine finishes and commits
	 * the records that were begun, and gives back all others, before this returns. The
	 * reader then restores each partition that it keeps.
	 * @param patience how long the other instances can wait
	 */
	void revoke(Duration patience);

	/**
	 * Says that the partitions belong to others by now. Nothing more is committed.
	 * @param cause what the run ends or reconnects with
	 */
	void lost(SluiceException cause);

	/**
	 * Reports a gap that the reader has passed.
	 * @param records how many records were deleted unread
	 */
	void missed(long records);

	/**
	 * Reports dead letters that a replay has passed, because their key has a later
	 * record.
	 * @param letters how many
	 */
	default void superseded(long letters) {
	}

}
