package dev.sluice.flow.spi;

/**
 * A part of a source whose records have an order and a position of their own.
 *
 * @param name the topic, file or table
 * @param number the partition's number, or 0 for a source that has only one
 */
public record Partition(String name, int number) {

	@Override
	public String toString() {
		return this.name + "-" + this.number;
	}

}
