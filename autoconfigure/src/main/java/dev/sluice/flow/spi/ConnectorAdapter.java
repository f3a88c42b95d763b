package dev.sluice.flow.spi;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Source;

/**
 * Supplies connectors for sources and destinations that are only descriptions, as those
 * of package {@code flow} are. Adapters are found with {@link java.util.ServiceLoader}. A
 * connector of your own needs none.
 */
public interface ConnectorAdapter {

	<T> @Nullable SourceConnector<T> adapt(Source<T> source);

	<T> @Nullable DestinationConnector<T> adapt(Destination<T> destination);

}
