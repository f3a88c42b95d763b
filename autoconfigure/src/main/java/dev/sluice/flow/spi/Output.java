package dev.sluice.flow.spi;

/**
 * One encoded row.
 */
@FunctionalInterface
public interface Output {

	/**
	 * Starts to write the row. Workers may call this at once for rows of different keys,
	 * and the destination keeps the order of the calls. If the row was rejected or
	 * abandoned during an outage, this is called again later.
	 * @param ack must be told the outcome, on any thread, unless this throws
	 */
	void write(Ack ack);

	/**
	 * Estimates the memory that the row holds until it is acknowledged. The engine slows
	 * down when rows that wait take too much.
	 * @return its size in bytes, or 0 if nothing holds it
	 * @see RowSizes
	 */
	default long size() {
		return 0;
	}

}
