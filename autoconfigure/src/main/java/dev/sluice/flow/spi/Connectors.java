package dev.sluice.flow.spi;

import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;

/**
 * Gives the connector of any source or destination, for instance to wrap it in another.
 */
public final class Connectors {

	private static final List<ConnectorAdapter> ADAPTERS = ServiceLoader
		.load(ConnectorAdapter.class, Connectors.class.getClassLoader())
		.stream()
		.map(ServiceLoader.Provider::get)
		.toList();

	private Connectors() {
	}

	public static <T> SourceConnector<T> of(Source<T> source) {
		return (source instanceof SourceConnector<T> connector) ? connector
				: adapted(source, SourceConnector.class, (adapter) -> adapter.adapt(source));
	}

	public static <T> DestinationConnector<T> of(Destination<T> destination) {
		return (destination instanceof DestinationConnector<T> connector) ? connector
				: adapted(destination, DestinationConnector.class, (adapter) -> adapter.adapt(destination));
	}

	private static <C> C adapted(Object description, Class<?> wanted, Function<ConnectorAdapter, @Nullable C> adapt) {
		for (ConnectorAdapter adapter : ADAPTERS) {
			C connector = adapt.apply(adapter);
			if (connector != null) {
				return connector;
			}
		}
		throw new SluiceException(
				"A run cannot open " + description.getClass().getName() + ". Make it a " + wanted.getName() + ".");
	}

}
