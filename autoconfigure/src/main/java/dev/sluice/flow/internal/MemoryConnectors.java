package dev.sluice.flow.internal;

import java.util.Collection;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Plan;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.ConnectorAdapter;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/**
 * The connectors of the sources and destinations that are the application's own objects
 * and code.
 */
public final class MemoryConnectors implements ConnectorAdapter {

	@Override
	public <T> @Nullable SourceConnector<T> adapt(Source<T> source) {
		if (!(source instanceof MemorySource<T> memory)) {
			return null;
		}
		return new SourceConnector<>() {

			@Override
			public String name() {
				return memory.name();
			}

			@Override
			public Reader<?, T> open(ReadContext context) {
				return new MemoryReader<>(memory, context);
			}

			// Any other iterable may give its rows only once, as a queue does.
			@Override
			public boolean isResumable() {
				return memory.elements() instanceof Collection;
			}

		};
	}

	@Override
	public <T> @Nullable DestinationConnector<T> adapt(Destination<T> destination) {
		if (destination instanceof Plan.Sink<T> sink) {
			return (context) -> new SinkWriter<>(sink, context);
		}
		if (destination instanceof MemoryDestination<T> memory) {
			return (context) -> (message) -> (message.isTombstone() && !memory.keepsTombstones()) ? null : (ack) -> {
				memory.add(message);
				ack.written();
			};
		}
		return (destination instanceof Plan.Discard) ? (context) -> (message) -> Ack::written : null;
	}

}
