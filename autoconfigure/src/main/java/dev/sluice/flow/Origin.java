package dev.sluice.flow;

/**
 * Where a record was read.
 *
 * @param topic the topic, or the name of a file or another source
 * @param partition the partition, or {@link #LINES} or {@link #ROWS}
 * @param offset the offset; lines and rows count from 1
 */
public record Origin(String topic, int partition, long offset) {

	/** Stands for the partition of a file, whose offsets are line numbers. */
	public static final int LINES = -1;

	/** Stands for the partition of rows in memory. */
	public static final int ROWS = -2;

	@Override
	public String toString() {
		return switch (this.partition) {
			case LINES -> "file " + this.topic + ", line " + this.offset;
			case ROWS -> "row " + this.offset + " of " + this.topic;
			default -> "topic " + this.topic + ", partition " + this.partition + ", offset " + this.offset;
		};
	}

}
