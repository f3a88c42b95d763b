package dev.sluice.flow;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

/**
 * Where records come from. A source is a description: each run opens it anew. To write
 * your own, extend {@code dev.sluice.flow.spi.SourceConnector}.
 *
 * @param <T> the type of the rows
 */
public abstract class Source<T> extends Flow<T> {

	protected Source() {
		super(null, null);
	}

	/**
	 * Gives the name that runs have unless they are {@link Network#named named}.
	 * @return the name
	 */
	public abstract String name();

	/**
	 * Gives the runtime of the application that made this source.
	 * @return the runtime, or {@code null} if it belongs to none
	 */
	public @Nullable SluiceRuntime runtime() {
		return null;
	}

	/**
	 * Gives the listeners that every run of this source has.
	 * @return the listeners
	 */
	public List<RunListener> listeners() {
		return List.of();
	}

	/**
	 * Gives what makes workers, unless the network says otherwise.
	 * @return the factory, or {@code null} for platform threads
	 */
	public @Nullable ThreadFactory threadFactory() {
		return null;
	}

	/**
	 * Gives the destination of {@link ErrorPolicy#deadLetter()}. The engine calls this.
	 * @param topic the topic that the policy names, if any
	 * @return where bad records go
	 */
	public Destination<DeadLetter> deadLetterDestination(@Nullable String topic) {
		throw new SluiceException("Source " + name()
				+ " has no dead-letter topic. Say where bad records go with ErrorPolicy.deadLetter(destination).");
	}

	/**
	 * Gives this source's dead letters as the records that they were.
	 * @param topic the topic that the policy names, if any
	 * @return the source that {@link Network#replay()} reads
	 */
	public Source<T> deadLetters(@Nullable String topic) {
		throw new SluiceException("Source " + name() + " has no dead-letter topic to replay.");
	}

	/**
	 * Gives some of this source's dead letters, and leaves the others pending.
	 * @param topic the topic that the policy names, if any
	 * @param chosen which letters
	 * @return the source that {@link Network#replay(Predicate)} reads
	 */
	public Source<T> deadLetters(@Nullable String topic, Predicate<? super DeadLetter> chosen) {
		throw new SluiceException("Source " + name() + " has no dead-letter topic to choose from.");
	}

	/**
	 * Gives this source's records of a period, as a source that keeps no position.
	 * @param from the earliest time
	 * @param until the first time after the period
	 * @return the source that {@link Network#backfill} reads
	 */
	public Source<T> between(Instant from, Instant until) {
		throw hasNoTimes("backfill");
	}

	/**
	 * Gives a source that reads no record, and polls only the positions of a time.
	 * @param time the time
	 * @return the source that {@link Network#rewind} runs
	 */
	public Source<T> rewoundTo(Instant time) {
		throw hasNoTimes("rewind");
	}

	private SluiceException hasNoTimes(String action) {
		return new SluiceException("Cannot " + action + " source " + name() + ", because its records have no time, as "
				+ "those of a topic do. To read a query or files again, use a source without a group id or with a new "
				+ "one, and narrow its query or its glob.");
	}

}
