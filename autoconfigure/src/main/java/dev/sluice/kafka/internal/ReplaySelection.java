package dev.sluice.kafka.internal;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.ReadContext;

/**
 * Chooses the letters of a replay, before any is read. A group's offset cannot leave
 * holes. So where a letter that is not chosen comes before one that is, all of that
 * partition's other letters are first copied to its end, in their order.
 */
final class ReplaySelection implements RecordSelection {

	private final Repair.Replay replay;

	private final Consumer<KafkaProducerBuilder<String, byte[]>> producerCustomizer;

	private final ClusterConnection cluster;

	private final ReadContext context;

	private final Map<Partition, Choice> choices = new HashMap<>();

	/** How many more letters may be chosen. */
	private long room;

	ReplaySelection(Repair.Replay replay, Consumer<KafkaProducerBuilder<String, byte[]>> producerCustomizer,
			ClusterConnection cluster, ReadContext context) {
		this.replay = replay;
		this.producerCustomizer = producerCustomizer;
		this.cluster = cluster;
		this.context = context;
	}

	@Override
	public void prepare(List<PartitionCursor> added, Collection<PartitionCursor> others, long left) {
		this.room = left
				- others.stream().mapToLong((cursor) -> choiceOf(cursor.partition).countFrom(cursor.position)).sum();
		Map<TopicPartition, Long> starts = new HashMap<>();
		for (PartitionCursor cursor : added) {
			starts.put(cursor.topicPartition, cursor.position);
			this.choices.put(cursor.partition, new Choice(cursor));
		}
		if (added.stream().allMatch(PartitionCursor::hasEnded)) {
			return;
		}
		try (TopicScan scan = new TopicScan(this.cluster, IsolationLevel.READ_COMMITTED, this.context::stopping);
				SupersededLetters superseded = new SupersededLetters(this.cluster, this.context::stopping)) {
			PendingLetters pending = new PendingLetters(scan, this.replay.letters(), starts);
			List<Choice> made = pending.partitions()
				.stream()
				.map((partition) -> choiceOf(PartitionCursor.partitionOf(partition)))
				.toList();
			made.forEach((choice) -> choose(choice, pending, scan, superseded));
			superseded.check();
			made.forEach((choice) -> keepOthersPending(choice, pending, scan));
		}
	}

	private void choose(Choice choice, PendingLetters pending, TopicScan scan, SupersededLetters superseded) {
		PartitionCursor cursor = choice.cursor;
		pending.read(scan, cursor.topicPartition, cursor.position, cursor.end, (letter) -> {
			long offset = letter.origin().offset();
			if (this.room > 0 && isChosen(letter)) {
				this.room--;
				choice.chosen.set(choice.indexOf(offset));
				superseded.add(DeadLetterHeaders.restore(letter), () -> choice.superseded.set(choice.indexOf(offset)));
				return true;
			}
			choice.firstOther = Math.min(choice.firstOther, offset);
			return this.room > 0;
		});
	}

	private boolean isChosen(Message<byte[]> letter) {
		Predicate<? super DeadLetter> chosen = this.replay.chosen();
		try {
			return chosen == null || chosen.test(DeadLetterHeaders.read(letter));
		}
		catch (RuntimeException ex) {
			throw new SluiceException("The replay's predicate threw " + ex.getClass().getName() + " for the letter at "
					+ letter.origin() + ". The letters stay pending.", ex);
		}
	}

	private void keepOthersPending(Choice choice, PendingLetters pending, TopicScan scan) {
		PartitionCursor cursor = choice.cursor;
		if (choice.firstOther == Long.MAX_VALUE || choice.countFrom(choice.firstOther) == 0) {
			cursor.end = Math.min(cursor.end, choice.firstOther);
			return;
		}
		cursor.end = pending.endOf(cursor.topicPartition);
		try (LetterCopier copier = new LetterCopier(this.cluster, this.producerCustomizer)) {
			pending.read(scan, cursor.topicPartition, choice.firstOther, cursor.end, (letter) -> {
				if (!choice.chosen.get(choice.indexOf(letter.origin().offset()))) {
					copier.copy(letter);
				}
				return true;
			});
			copier.flush();
		}
	}

	@Override
	public boolean test(Message<byte[]> letter) {
		Origin place = letter.origin();
		Choice choice = choiceOf(new Partition(place.topic(), place.partition()));
		int index = choice.indexOf(place.offset());
		if (choice.superseded.get(index)) {
			this.context.superseded(1);
			return false;
		}
		return choice.chosen.get(index);
	}

	private Choice choiceOf(Partition partition) {
		return Objects.requireNonNull(this.choices.get(partition));
	}

	/** What becomes of one partition's letters, with a bit for each offset. */
	private static final class Choice {

		final PartitionCursor cursor;

		final BitSet chosen = new BitSet();

		final BitSet superseded = new BitSet();

		/** The offset of the first pending letter that is not chosen. */
		long firstOther = Long.MAX_VALUE;

		private final long start;

		Choice(PartitionCursor cursor) {
			this.cursor = cursor;
			this.start = cursor.position;
		}

		int indexOf(long offset) {
			return Math.toIntExact(offset - this.start);
		}

		long countFrom(long offset) {
			return this.chosen.get(Math.min(indexOf(offset), this.chosen.length()), this.chosen.length()).cardinality();
		}

	}

}
