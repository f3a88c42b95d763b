package dev.sluice.flow.internal;

import dev.sluice.flow.Destination;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * The destination whose rows count as filtered. The router never opens it.
 *
 * @param <T> the type of the rows
 */
public final class Discard<T> implements Destination<T> {

	@Override
	public Writer<T> open(WriteContext context) {
		return (message) -> Ack::written;
	}

}
