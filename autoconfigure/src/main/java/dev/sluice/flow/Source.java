package dev.sluice.flow;

import java.util.List;
import java.util.concurrent.ThreadFactory;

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

}
