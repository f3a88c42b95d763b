package dev.sluice.docs;

import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * The destination that docs/connectors.md builds.
 *
 * @param journal where the rows go
 */
public record JournalDestination(Journal journal) implements DestinationConnector<String> {

	@Override
	public Writer<String> open(WriteContext context) {
		return new JournalWriter(this.journal, context.groupId());
	}

}
