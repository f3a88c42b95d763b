package dev.sluice.flow.internal;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;

/**
 * The end of a link: it has a destination encode the row.
 *
 * @param writer the destination
 * @param sites where a failure to encode counts
 * @param writes starts the row's write later
 */
record DestinationNode(Writer<Object> writer, StepNodes.MessageSites sites, RowWrites writes) implements Node {

	static final Node DISCARD = (message, attempt) -> attempt.filtered += message.isTombstone() ? 0 : 1;

	@Override
	public void accept(Message<Object> message, Attempt attempt) {
		int site = this.sites.of(message);
		attempt.enter(site);
		Output output = this.writer.encode(message, attempt.record.message());
		attempt.pass(site);
		if (output != null) {
			attempt.add(output, this.writes);
		}
		else if (!message.isTombstone() || !attempt.tombstoneSkipped) {
			// A tombstone that several destinations cannot take is still one record.
			attempt.tombstoneSkipped = true;
			attempt.skipped++;
		}
	}

}
