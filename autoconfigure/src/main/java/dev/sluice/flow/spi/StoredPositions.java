package dev.sluice.flow.spi;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A view of the positions that a destination keeps, for a dry run.
 *
 * @param rank the {@link PositionStore#rank() rank} of the destination's store
 * @param lookup reads the committed positions of those partitions that have one. It
 * creates nothing, and does not disturb a run that is at work.
 */
public record StoredPositions(int rank, Function<Set<Partition>, Map<Partition, Position>> lookup) {

	public Map<Partition, Position> read(Set<Partition> partitions) {
		return this.lookup.apply(partitions);
	}

}
