package dev.sluice.flow.spi;

/**
 * An output that takes in the other rows of its record, so that a destination writes or
 * refuses them together. It is acknowledged once for all of them.
 */
public interface JoinedOutput extends Output {

	/**
	 * Takes in a later output of the same record, if it belongs here.
	 * @param later the output
	 * @return whether it was taken in
	 */
	boolean join(Output later);

	int rows();

}
