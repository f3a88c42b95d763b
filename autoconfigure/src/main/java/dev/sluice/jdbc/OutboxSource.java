package dev.sluice.jdbc;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/** An outbox's committed records, as the source of its relay. */
final class OutboxSource extends SourceConnector<byte[]> {

	private final OutboxTable table;

	private final Timing timing;

	private final CommitSignal commits;

	private final Function<String, Destination<DeadLetter>> deadLetterTopic;

	OutboxSource(OutboxTable table, Timing timing, CommitSignal commits,
			Function<String, Destination<DeadLetter>> deadLetterTopic) {
		this.table = table;
		this.timing = timing;
		this.commits = commits;
		this.deadLetterTopic = deadLetterTopic;
	}

	/**
	 * The name is part of the transactional id, so it is the same however the table is
	 * written.
	 */
	@Override
	public String name() {
		return "outbox";
	}

	@Override
	public Reader<?, byte[]> open(ReadContext context) {
		if (context.isDryRun()) {
			throw new SluiceException("The outbox's relay has no dry run, because it cannot read without taking over "
					+ "from the relay that is at work. The rows that it has still to publish are in table "
					+ this.table.name + ".");
		}
		return new OutboxReader(this.table, this.timing, this.commits, context);
	}

	@Override
	public Destination<DeadLetter> deadLetterDestination(@Nullable String topic) {
		return this.deadLetterTopic.apply(letterTopic(topic));
	}

	@Override
	public Source<byte[]> deadLetters(@Nullable String topic) {
		throw new SluiceException("The outbox's dead letters cannot be listed or replayed. Read them from topic "
				+ letterTopic(topic) + " with a source of your own.");
	}

	@Override
	public Source<byte[]> deadLetters(@Nullable String topic, Predicate<? super DeadLetter> chosen) {
		return deadLetters(topic);
	}

	private String letterTopic(@Nullable String named) {
		return (named != null) ? named : this.table.name + "-dlt";
	}

	record Timing(Duration pollInterval, Duration takeoverTimeout) {
	}

}
