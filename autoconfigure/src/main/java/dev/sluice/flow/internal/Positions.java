package dev.sluice.flow.internal;

import java.util.HashMap;
import java.util.Map;

import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.Reader;

/**
 * Turns the offsets that are finished into a reader's positions.
 */
final class Positions {

	private final Reader<?, ?> reader;

	private Map<Partition, Long> offsets = Map.of();

	private final Map<Partition, Position> positions = new HashMap<>();

	Positions(Reader<?, ?> reader) {
		this.reader = reader;
	}

	Checkpoint checkpointAt(Map<Partition, Long> finished, boolean mustWait) {
		this.positions.keySet().retainAll(finished.keySet());
		finished.forEach((partition, offset) -> {
			if (!offset.equals(this.offsets.get(partition))) {
				this.positions.put(partition, this.reader.positionAt(partition, offset));
			}
		});
		this.offsets = finished;
		return new Checkpoint(this.positions, mustWait);
	}

	void forget() {
		this.offsets = Map.of();
	}

}
