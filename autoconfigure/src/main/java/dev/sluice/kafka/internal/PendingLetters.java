package dev.sluice.kafka.internal;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;

import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;

/**
 * Tells which records of dead-letter partitions are a source's pending letters. A record
 * can have several letters: after a crash, or because a replay has copied those that it
 * did not choose. Only the last one counts, so that a replay may stop anywhere and no
 * record is replayed twice.
 */
final class PendingLetters {

	private static final int MOST_FILTER_BITS = 1 << 27;

	private final DeadLetterTopics topics;

	private final Map<TopicPartition, Long> starts;

	private final Map<TopicPartition, Long> ends;

	/** The last letter of each record that may have an earlier one. */
	private final Map<Identity, Origin> lastLetters = new HashMap<>();

	/** When each partition's first letter was written. */
	private final Map<TopicPartition, Long> oldest = new HashMap<>();

	/** Reads the partitions once, from the given offsets to their present ends. */
	PendingLetters(TopicScan scan, DeadLetterTopics topics, Map<TopicPartition, Long> starts) {
		this.topics = topics;
		this.starts = new TreeMap<>(PartitionCursor.ORDER);
		this.starts.putAll(starts);
		this.ends = scan.consumer().endOffsets(starts.keySet());
		long offsets = starts.keySet().stream().mapToLong((each) -> endOf(each) - startOf(each)).sum();
		// A record whose bit is not set has had no letter yet, so most take no entry.
		int bits = (int) Math.max(1, Math.min(MOST_FILTER_BITS, 128 * Math.min(offsets, MOST_FILTER_BITS)));
		BitSet seen = new BitSet(bits);
		this.starts.forEach((partition, start) -> scan.read(partition, start, endOf(partition), (letter) -> {
			if (topics.owns(letter)) {
				this.oldest.putIfAbsent(partition, letter.timestamp());
				Identity identity = Identity.of(letter);
				int bit = identity.bitOf(bits);
				if (seen.get(bit)) {
					this.lastLetters.put(identity, letter.origin());
				}
				seen.set(bit);
			}
			return true;
		}));
	}

	/**
	 * Gives the partitions that have letters. The one that has waited longest is first.
	 */
	List<TopicPartition> partitions() {
		return this.starts.keySet()
			.stream()
			.filter(this.oldest::containsKey)
			.sorted(Comparator.comparingLong((partition) -> this.oldest.getOrDefault(partition, 0L)))
			.toList();
	}

	long startOf(TopicPartition partition) {
		return this.starts.getOrDefault(partition, 0L);
	}

	long endOf(TopicPartition partition) {
		return this.ends.getOrDefault(partition, 0L);
	}

	/** Does what {@link TopicScan#read} does, for the pending letters alone. */
	void read(TopicScan scan, TopicPartition partition, long from, long until, Predicate<Message<byte[]>> visitor) {
		scan.read(partition, from, until, (letter) -> !isPending(letter) || visitor.test(letter));
	}

	private boolean isPending(Message<byte[]> letter) {
		return this.topics.owns(letter)
				&& this.lastLetters.getOrDefault(Identity.of(letter), letter.origin()).equals(letter.origin());
	}

	/**
	 * The timestamp distinguishes records with one offset in a topic that was recreated.
	 */
	private record Identity(Origin origin, long timestamp) {

		static Identity of(Message<byte[]> letter) {
			Message<byte[]> record = DeadLetterHeaders.restore(letter);
			return new Identity(record.origin(), record.timestamp());
		}

		int bitOf(int bits) {
			long place = 31L * this.origin.topic().hashCode() + this.origin.partition();
			return new SplittableRandom((place << 40) + this.origin.offset()).nextInt(bits);
		}

	}

}
