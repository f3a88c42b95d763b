package dev.sluice.file.internal;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

import dev.sluice.file.FileFormat;
import dev.sluice.flow.Destination;
import dev.sluice.flow.JsonLinesDestination;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.ConnectorAdapter;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/**
 * The connectors of {@link JsonLinesSource} and {@link JsonLinesDestination}.
 */
public final class JsonLinesConnectors implements ConnectorAdapter {

	@Override
	public <T> @Nullable SourceConnector<T> adapt(Source<T> source) {
		if (!(source instanceof JsonLinesSource<T> lines)) {
			return null;
		}
		InputSettings input = new InputSettings(lines.file(), null, null, null, Duration.ZERO, Duration.ZERO, false,
				false, null);
		ParseSettings parsing = new ParseSettings(lines.type(), lines.mapping().orElse(null), FileFormat.JSON_LINES,
				ParseSettings.DEFAULT_GZIP_RATIO, CsvSettings.DEFAULTS);
		return new SourceConnector<>() {

			@Override
			public String name() {
				return lines.name();
			}

			@Override
			public Reader<?, T> open(ReadContext context) {
				return new InputReader<>(input, parsing, context);
			}

			@Override
			public boolean isResumable() {
				return input.canBeReadAgain();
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
