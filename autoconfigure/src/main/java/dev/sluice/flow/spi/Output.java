package dev.sluice.flow.spi;

/**
 * One encoded row.
 */
@FunctionalInterface
public interface Output {

	/**
	 * Starts to write the row. Workers may call this at once.
	 * @param ack must be told the outcome exactly once, on any thread, unless this throws
	 */
	void write(Ack ack);

	/**
	 * Estimates the memory that the row holds until it is acknowledged. The engine slows
	 * down when rows that wait take too much.
	 * @return its size in bytes, or 0 if it is small or held by nothing
	 */
	default long size() {
		return 0;
	}

}
