package dev.sluice.flow.spi;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;

/**
 * A destination that a run can open. Implement this interface to write somewhere new.
 * Keep it immutable: all that belongs to one run goes into its {@link Writer}.
 *
 * @param <T> the type of the rows
 */
@FunctionalInterface
public interface DestinationConnector<T> extends Destination<T> {

	/**
	 * Opens the destination for one session of a run.
	 * @param context the run
	 * @return the writer, which the engine closes
	 */
	Writer<T> open(WriteContext context);

	/**
	 * Identifies what the destination writes to, such as a database. The engine groups a
	 * run's destinations by it before it opens any, so that they can agree on one
	 * transaction whatever the order of the links.
	 * @return a value that is equal for destinations that can share a transaction; by
	 * default this destination itself
	 * @see WriteContext#destinationsOn(Object)
	 */
	default Object resource() {
		return this;
	}

	/**
	 * Says whether threads of the destination's own do the writing, as a Kafka producer's
	 * does. The engine leaves a core to those.
	 * @return false if {@link Output#write} does all the work; by default true
	 */
	default boolean writesInBackground() {
		return true;
	}

	/**
	 * Lets a dry run start where a real run would. A destination with a
	 * {@link PositionStore} should implement this.
	 * @param source the source whose positions are wanted
	 * @return a view of them, or {@code null} if this destination would not keep them
	 */
	default @Nullable StoredPositions storedPositions(Reader<?, ?> source) {
		return null;
	}

}
