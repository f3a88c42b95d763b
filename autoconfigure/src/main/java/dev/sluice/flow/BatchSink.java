package dev.sluice.flow;

import java.util.List;

/**
 * Your own code as a destination.
 *
 * @param <T> the type of the rows
 */
@FunctionalInterface
public interface BatchSink<T> {

	/**
	 * Stores rows. They count as written when this returns. If it throws under a policy
	 * that skips or dead-letters, it is called again with halves of the batch until the
	 * bad rows stand alone: write a batch whole or not at all, or make writing a row
	 * twice harmless.
	 * @param rows the rows, at least one
	 * @throws Exception if they were not stored; throw {@link OutageException} where no
	 * row is at fault
	 */
	void write(List<T> rows) throws Exception;

}
