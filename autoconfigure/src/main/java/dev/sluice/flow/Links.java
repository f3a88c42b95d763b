package dev.sluice.flow;

import java.util.function.Predicate;

/**
 * A network that can take further links from the flow that it was made from.
 *
 * @param <T> the rows of that flow
 */
public final class Links<T> extends Network {

	private final Flow<T> flow;

	Links(Flow<T> flow, Network network) {
		super(network);
		this.flow = flow;
	}

	public Links<T> linkTo(Destination<? super T> destination) {
		return new Links<>(this.flow, and(this.flow.linkTo(destination)));
	}

	public Links<T> linkTo(Destination<? super T> destination, Predicate<? super T> predicate) {
		return new Links<>(this.flow, and(this.flow.linkTo(destination, predicate)));
	}

	/**
	 * Sends the rows that match no predicate to a destination.
	 * @param destination where they go
	 * @return the whole network
	 */
	public Network otherwise(Destination<? super T> destination) {
		return and(this.flow.otherwise().linkTo(destination));
	}

	/**
	 * Counts the rows that match no predicate as filtered, and not as bad records.
	 * @return the whole network
	 */
	public Network discardUnmatched() {
		return otherwise(Destination.discard());
	}

}
