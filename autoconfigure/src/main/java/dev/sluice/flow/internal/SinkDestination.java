package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

import dev.sluice.flow.BatchSink;
import dev.sluice.flow.Destination;
import dev.sluice.flow.spi.BatchingWriter;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * A user's {@link BatchSink} as a destination.
 *
 * @param <T> the type of the rows
 * @param size the most rows in a batch
 * @param maxWait how long a row waits for its batch to fill
 * @param sink takes the rows
 */
public record SinkDestination<T>(int size, Duration maxWait, BatchSink<T> sink) implements Destination<T> {

	@Override
	public Writer<T> open(WriteContext context) {
		return new BatchingWriter<T, T>(context, this.size, this.maxWait) {

			@Override
			protected T encode(T row) {
				return row;
			}

			@Override
			protected void write(List<Pending<T>> batch) {
				// The sink may have done part of its work, so it is not called again
				// unasked.
				write(batch, context.toleratesBadRecords(),
						(rows) -> context.tryThroughOutages(() -> sink().write(new ArrayList<>(rows))));
			}

		};
	}

}
