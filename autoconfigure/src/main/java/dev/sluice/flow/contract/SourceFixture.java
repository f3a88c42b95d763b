package dev.sluice.flow.contract;

import java.util.List;

import dev.sluice.flow.Source;

/**
 * Sets up the source for one test.
 *
 * @param <T> the type of the rows
 */
@FunctionalInterface
public interface SourceFixture<T> {

	/**
	 * Puts rows into a new input, which no run has read.
	 * @param rows the rows, whose order each partition must keep
	 * @return a source that reads them
	 * @throws Exception if the input cannot be set up
	 */
	Source<T> create(List<T> rows) throws Exception;

}
