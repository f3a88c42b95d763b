package dev.sluice.flow.spi;

import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ErrorPolicy;

/**
 * The run, as its writers see it.
 */
public interface WriteContext extends RunContext {

	/**
	 * Gives the name under which a {@link PositionStore} keeps the source's positions.
	 * @return the group id, or {@code null} if the source keeps no position
	 */
	default @Nullable String groupId() {
		Reader<?, ?> reader = reader();
		return (reader != null) ? reader.groupId() : null;
	}

	/**
	 * Names the run's source, whatever the run itself is called.
	 * @return the source's name
	 */
	default String sourceName() {
		return runName();
	}

	/**
	 * Gives the run's reader, for a writer that works together with readers of its own
	 * kind.
	 * @return the reader, or {@code null} if the rows come from Spring Batch
	 */
	@Nullable Reader<?, ?> reader();

	/**
	 * Lists the destinations that can share a transaction, opened yet or not.
	 * @param resource a destination's {@link DestinationConnector#resource() resource}
	 * @return all of the run's destinations on it, in the order of their links
	 */
	List<DestinationConnector<?>> destinationsOn(Object resource);

	/**
	 * Gives the transactions of the writers that were opened before, to join one.
	 * @return the transactions
	 */
	List<Transaction> transactions();

	/**
	 * Says whether the run goes on after a bad record.
	 * @return false under {@link ErrorPolicy#fail()}
	 */
	boolean toleratesBadRecords();

	/**
	 * Asks the error policy's own function whose fault an exception is.
	 * @param thrown the exception
	 * @return its final verdict, or {@code null} if it has none
	 */
	@Nullable Blame declaredBlame(Throwable thrown);

	/**
	 * Says what an exception points to.
	 * @param thrown the exception
	 * @return the policy's verdict, or else what the exception's class suggests
	 */
	default Blame blame(Throwable thrown) {
		return Objects.requireNonNullElseGet(declaredBlame(thrown), () -> BlameHints.of(thrown));
	}

	/**
	 * Says whether the session is ending, so that a long search can stop early.
	 * @return whether it is
	 */
	boolean isEnding();

	/**
	 * Starts to count the tries of a call that has failed for an outage.
	 * @return what waits between the tries
	 */
	OutageRetry outageRetry();

	/**
	 * The waits between the tries of one call.
	 */
	interface OutageRetry {

		/**
		 * Waits before the next try, each time longer. The run logs a warning, at most
		 * once a minute.
		 * @param what what is tried again, such as "a batch in the sink"
		 * @param failure why the last try failed
		 * @return false, at once, if the network's outage timeout has passed
		 * @throws SessionClosingException if the session is ending
		 */
		boolean awaitNextTry(String what, Throwable failure);

	}

}
