package dev.sluice.file.internal;

import java.nio.file.Files;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;
import dev.sluice.flow.JsonLinesDestination;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.ConnectorAdapter;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.serde.JsonFormat;

/**
 * The connectors of {@link JsonLinesSource} and {@link JsonLinesDestination}.
 */
public final class JsonLinesConnectors implements ConnectorAdapter {

	@Override
	public <T> @Nullable SourceConnector<T> adapt(Source<T> source) {
		if (!(source instanceof JsonLinesSource<T> lines)) {
			return null;
		}
		return new SourceConnector<>() {

			@Override
			public String name() {
				return lines.name();
			}

			@Override
			public Reader<?, T> open(ReadContext context) {
				return new JsonLinesReader<>(lines.file(),
						JsonFormat.of(lines.type(), lines.mapping().orElseGet(context::mapping)), context);
			}

			// A pipe gives its lines only once.
			@Override
			public boolean isResumable() {
				return Files.isRegularFile(lines.file());
			}

		};
	}

	@Override
	public <T> @Nullable DestinationConnector<T> adapt(Destination<T> destination) {
		if (!(destination instanceof JsonLinesDestination<T> lines)) {
			return null;
		}
		return (context) -> new JsonLinesWriter<>(lines.file(), lines.mapping().orElseGet(context::mapping), context);
	}

}
