package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.LongStream;

import org.springframework.util.StringUtils;

import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Position;

/**
 * The outbox rows of one Kafka transaction. They are committed in it as the relay's
 * position, so that whoever relays next removes them instead of sending them again. The
 * position's fields are a stored format.
 *
 * @param ids their ids, rising
 * @param newestMillis when the newest was added. A newer row is not one of them, even if
 * it has got the same id after the table was emptied or restored.
 */
record PublishedRows(List<Long> ids, long newestMillis) {

	private static final String KIND = "outbox";

	private static final int VERSION = 1;

	static PublishedRows of(List<Message<byte[]>> records) {
		return new PublishedRows(records.stream().map((record) -> record.origin().offset()).toList(),
				records.stream().mapToLong(Message::timestamp).max().orElse(0));
	}

	static PublishedRows from(Position position) {
		position.require(KIND, VERSION);
		List<Long> ids = new ArrayList<>();
		try {
			for (String range : StringUtils.commaDelimitedListToStringArray(position.field("ids"))) {
				String[] ends = range.split("\\.\\.", 2);
				LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
					.limit(OutboxTable.MAX_BATCH_ROWS)
					.forEach(ids::add);
			}
			return new PublishedRows(ids, Long.parseLong(position.field("newestMillis")));
		}
		catch (NumberFormatException ex) {
			throw new SluiceException("The outbox's stored position was not written by Sluice.", ex);
		}
	}

	/** Writes the ids as ranges, such as {@code 1..40,42}. */
	Position toPosition() {
		StringJoiner ranges = new StringJoiner(",");
		int first = 0;
		for (int i = 0; i < this.ids.size(); i++) {
			if (i + 1 == this.ids.size() || this.ids.get(i + 1) != this.ids.get(i) + 1) {
				ranges.add((first == i) ? this.ids.get(i).toString() : this.ids.get(first) + ".." + this.ids.get(i));
				first = i + 1;
			}
		}
		return new Position(KIND, VERSION,
				Map.of("ids", ranges.toString(), "newestMillis", String.valueOf(this.newestMillis)));
	}

}
