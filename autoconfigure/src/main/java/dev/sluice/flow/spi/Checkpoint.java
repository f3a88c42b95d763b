package dev.sluice.flow.spi;

import java.util.Map;

/**
 * How far a run has come: every record before these positions is finished.
 *
 * @param positions where to go on in each partition that the reader holds, moved or not
 * @param mustWait whether the commit has to be durable when the call returns. If not, a
 * source may commit in the background, because a later checkpoint makes up for a failure.
 */
public record Checkpoint(Map<Partition, Position> positions, boolean mustWait) {

	public Checkpoint {
		positions = Map.copyOf(positions);
	}

}
