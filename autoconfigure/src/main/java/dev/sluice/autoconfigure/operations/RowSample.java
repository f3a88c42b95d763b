package dev.sluice.autoconfigure.operations;

import java.nio.charset.StandardCharsets;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * The destination of {@code sluice.repair.dry-run}. It takes every row, and keeps the
 * text of the first.
 */
final class RowSample implements DestinationConnector<Object> {

	static final String TOMBSTONE = "(tombstone)";

	private final TextTable rows = new TextTable("FROM", "PARTITION", "OFFSET", "KEY", "ROW");

	private final int mostShown;

	private long total;

	RowSample(int mostShown) {
		this.mostShown = mostShown;
	}

	@Override
	public Writer<Object> open(WriteContext context) {
		return (message) -> (ack) -> {
			add(message, context.mapping());
			ack.written();
		};
	}

	private synchronized void add(Message<Object> message, JsonMapping mapping) {
		if (this.total++ < this.mostShown) {
			this.rows.add(message.origin().topic(), message.origin().partition(), message.origin().offset(),
					message.key(), message.isTombstone() ? TOMBSTONE : textOf(message.value(), mapping));
		}
	}

	private static String textOf(Object row, JsonMapping mapping) {
		try {
			return new String((row instanceof byte[] bytes) ? bytes : mapping.codecFor(row.getClass()).write(row),
					StandardCharsets.UTF_8);
		}
		catch (JsonException ex) {
			// The real destination may not write JSON, so this is no fault of the row.
			return row.toString();
		}
	}

	synchronized String report() {
		return (this.total == 0) ? "" : this.rows + notShown(this.total - this.rows.size()) + "\n\n";
	}

	static String notShown(long rows) {
		return (rows == 0) ? "" : "\n... and " + StatusFormatter.number(rows) + " more. Set " + RepairRequest.PREFIX
				+ ".limit to see more.";
	}

}
