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

}
