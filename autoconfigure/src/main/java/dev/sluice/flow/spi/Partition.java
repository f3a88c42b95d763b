package dev.sluice.flow.spi;

import dev.sluice.flow.Origin;

/**
 * A run of records whose offsets rise.
 *
 * @param topic the topic, or the name of another source
 * @param number the partition, as in {@link Origin}
 */
public record Partition(String topic, int number) {

	public Origin at(long offset) {
		return new Origin(this.topic, this.number, offset);
	}

	@Override
	public String toString() {
		return this.topic + "-" + this.number;
	}

}
