package dev.sluice.kafka.internal;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.SluiceException;
import dev.sluice.kafka.OffsetGapException;

/**
 * Works out where a run starts and ends in each partition, and finds gaps.
 */
final class OffsetResolver {

	private static final Logger logger = LoggerFactory.getLogger(OffsetResolver.class);

	private final KafkaConsumer<?, ?> consumer;

	private final ClusterConnection cluster;

	private final String groupId;

	private final ReadRange range;

	private final LongConsumer onGap;

	/** The user's {@code auto.offset.reset}. It applies to a new group alone. */
	private final String reset;

	OffsetResolver(KafkaConsumer<?, ?> consumer, ClusterConnection cluster, String groupId, ReadRange range,
			String reset, LongConsumer onGap) {
		this.onGap = onGap;
		this.cluster = cluster;
		this.consumer = consumer;
		this.groupId = groupId;
		this.range = range;
		this.reset = reset;
	}

	static String resetOf(Map<String, Object> settings) {
		String reset = ClientSettings.text(settings, ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
		if (!List.of("earliest", "latest", "none").contains(reset)) {
			throw new SluiceException("auto.offset.reset is " + reset
					+ ", but a source takes earliest, latest or none. To start at a time, set its 'from'.");
		}
		return reset;
	}

	/**
	 * Returns the end offsets of the logs, or the offsets at {@code until} if those are
	 * earlier.
	 */
	Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
		return at(this.range.until(), partitions);
	}

	/**
	 * Returns each partition's first offset to read.
	 * @param committed the offsets that the group has reached
	 * @param knownEnds offsets that the logs are known to have reached
	 */
	Map<TopicPartition, Long> starts(Set<TopicPartition> partitions, Map<TopicPartition, Long> committed,
			Map<TopicPartition, Long> knownEnds) {
		Map<TopicPartition, Long> firsts = this.consumer.beginningOffsets(partitions);
		Instant from = this.range.from();
		boolean known = from == null && partitions.stream()
			.allMatch((partition) -> committed.getOrDefault(partition, 0L) <= knownEnds.getOrDefault(partition, -1L));
		// The ends come first, so that a record written meanwhile is not passed over.
		Map<TopicPartition, Long> ends = known ? knownEnds : this.consumer.endOffsets(partitions);
		Map<TopicPartition, Long> fromOffsets = offsetsAt(this.consumer, from, partitions);
		Map<TopicPartition, Long> starts = new HashMap<>();
		for (TopicPartition partition : partitions) {
			long first = firsts.getOrDefault(partition, 0L);
			long end = Math.max(first, ends.getOrDefault(partition, 0L));
			long earliest = (from != null) ? Math.min(fromOffsets.getOrDefault(partition, end), end) : first;
			starts.put(partition, start(partition, committed.get(partition), first, earliest, end));
		}
		return starts;
	}

	/**
	 * Says whether a new group starts anywhere but at the earliest record that it may
	 * read.
	 */
	boolean needsReset() {
		return this.range.from() == null && !this.reset.equals("earliest");
	}

	/** Applies {@code auto.offset.reset} to a new group. */
	Map<TopicPartition, Long> reset(Set<TopicPartition> partitions) {
		if (this.reset.equals("none")) {
			throw new SluiceException("Group " + this.groupId + " has no offset for " + partitions
					+ ", and auto.offset.reset is none. Commit one, or choose earliest or latest.");
		}
		return this.consumer.endOffsets(partitions);
	}

	long beginningOf(TopicPartition partition) {
		return this.consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
	}

	/**
	 * Returns where to go on if the group's offset belongs to an earlier topic, and gaps
	 * may be skipped.
	 */
	long afterRecreation(TopicPartition partition) {
		return skipGap(
				"The offset of group " + this.groupId + " for " + partition
						+ " belongs to an earlier topic of that name: the topic was recreated.",
				beginningOf(partition), 0);
	}

	private long start(TopicPartition partition, @Nullable Long offset, long first, long earliest, long end) {
		if (offset == null) {
			return earliest;
		}
		// If 'from' skips records that still exist, the deleted ones were not wanted
		// either.
		if ((offset > end && offset > highWatermark(partition)) || (offset < first && earliest == first)) {
			return Math.max(earliest, afterGap(partition, offset, first));
		}
		return Math.max(offset, earliest);
	}

	// A consumer that read uncommitted records may have left the group past an open
	// transaction.
	private long highWatermark(TopicPartition partition) {
		return this.cluster
			.ask("ask for the end of " + partition,
					(admin) -> admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
			.offset();
	}

	/**
	 * Returns where to go on if the group's offset is not in the log, and gaps may be
	 * skipped.
	 */
	long afterGap(TopicPartition partition, long wanted, @Nullable OffsetAndMetadata truncatedAt) {
		return afterGap(partition, wanted, (truncatedAt != null) ? truncatedAt.offset() : beginningOf(partition));
	}

	private long afterGap(TopicPartition partition, long wanted, long first) {
		String where = "topic " + partition.topic() + ", partition " + partition.partition();
		String gap = (wanted < first)
				? (first - wanted) + " records of " + where + " (offsets " + wanted + " to " + (first - 1)
						+ ") were deleted before group " + this.groupId + " read them."
				: "Group " + this.groupId + " is at offset " + wanted + " of " + where
						+ ", which is past the end of its log: the topic was recreated or truncated.";
		return skipGap(gap, first, Math.max(0, first - wanted));
	}

	private long skipGap(String gap, long first, long missed) {
		if (!this.range.skipGaps()) {
			throw new OffsetGapException(gap + " To go on at offset " + first + ", set skip-gaps on the source.", null);
		}
		logger.warn("{} Going on at offset {}.", gap, first);
		this.onGap.accept(missed);
		return first;
	}

	/** Returns the offset of each partition's first record that a run may read. */
	Map<TopicPartition, Long> earliest(Collection<TopicPartition> partitions) {
		Map<TopicPartition, Long> earliest = new HashMap<>(this.consumer.beginningOffsets(partitions));
		earliest.putAll(offsetsAt(this.consumer, this.range.from(), partitions));
		return earliest;
	}

	/** Returns the offset of each partition's first record of a time, or else its end. */
	Map<TopicPartition, Long> at(@Nullable Instant time, Collection<TopicPartition> partitions) {
		Map<TopicPartition, Long> offsets = new HashMap<>(this.consumer.endOffsets(partitions));
		offsetsAt(this.consumer, time, partitions)
			.forEach((partition, offset) -> offsets.merge(partition, offset, Math::min));
		return offsets;
	}

	/** Warns where records that a repair asks for may be gone already. */
	void warnOfDeletedRecords(Map<TopicPartition, Long> starts) {
		Map<TopicPartition, Long> cut = new TreeMap<>(PartitionCursor.ORDER);
		this.consumer.beginningOffsets(starts.keySet()).forEach((partition, first) -> {
			if (first > 0 && first.equals(starts.get(partition))) {
				cut.put(partition, first);
			}
		});
		if (!cut.isEmpty()) {
			logger.warn("Records of the time that was asked for may have been deleted. The logs now begin at {}", cut);
		}
	}

	/** Leaves out the partitions that have no record of that time or later. */
	static Map<TopicPartition, Long> offsetsAt(KafkaConsumer<?, ?> consumer, @Nullable Instant time,
			Collection<TopicPartition> partitions) {
		Map<TopicPartition, Long> offsets = new HashMap<>();
		if (time != null) {
			long timestamp = ReadRange.timestampOf(time);
			consumer.offsetsForTimes(partitions.stream().collect(Collectors.toMap((each) -> each, (each) -> timestamp)))
				.forEach((partition, found) -> {
					if (found != null) {
						offsets.put(partition, found.offset());
					}
				});
		}
		return offsets;
	}

}
