package dev.sluice.flow;

/**
 * Where a record was read.
 *
 * @param topic the topic, or the name of a file or another source
 * @param partition the partition, or 0 for a source that has none
 * @param offset the offset, or the number of a line or row, counted from 1
 * @param unit what the offset counts
 */
public record Origin(String topic, int partition, long offset, Unit unit) {

	/**
	 * Makes the origin of a record in a topic.
	 * @param topic the topic
	 * @param partition the partition
	 * @param offset the offset
	 */
	public Origin(String topic, int partition, long offset) {
		this(topic, partition, offset, Unit.OFFSET);
	}

	public static Origin ofLine(String file, long line) {
		return new Origin(file, 0, line, Unit.LINE);
	}

	public static Origin ofRow(String source, long row) {
		return new Origin(source, 0, row, Unit.ROW);
	}

	@Override
	public String toString() {
		return switch (this.unit) {
			case LINE -> "file " + this.topic + ", line " + this.offset;
			case ROW -> "row " + this.offset + " of " + this.topic;
			case OFFSET -> "topic " + this.topic + ", partition " + this.partition + ", offset " + this.offset;
		};
	}

	/** What an origin's offset counts. */
	public enum Unit {

		OFFSET, LINE, ROW

	}

}
