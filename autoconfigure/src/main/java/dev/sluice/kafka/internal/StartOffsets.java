package dev.sluice.kafka.internal;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.spi.ReadContext;

/**
 * Finds the offset at which each newly assigned partition starts. In order of precedence,
 * that is the offset that a destination stores, the group's, and the backup of an expired
 * one. A partition without any starts at its beginning, unless the whole group is new and
 * {@code auto.offset.reset} says otherwise.
 */
final class StartOffsets {

	private final ReadContext context;

	private final GroupMember group;

	private final OffsetResolver resolver;

	private final SourceRunState run;

	StartOffsets(ReadContext context, GroupMember group, OffsetResolver resolver, SourceRunState run) {
		this.context = context;
		this.group = group;
		this.resolver = resolver;
		this.run = run;
	}

	/** Returns the offsets, or nothing if the caller must poll and then try again. */
	Optional<Map<TopicPartition, Long>> find(Set<TopicPartition> partitions) {
		this.group.addPartitions(partitions);
		// This comes first, because a dead member's open transaction hides the group's
		// offsets.
		Map<TopicPartition, Long> offsets = KafkaPositions.toOffsets(this.context
			.restore(partitions.stream().map(PartitionCursor::partitionOf).collect(Collectors.toSet())));
		Map<TopicPartition, OffsetAndMetadata> committed = this.group.offsets().tryFetch(partitions).orElse(null);
		if (committed == null) {
			return Optional.empty();
		}
		committed.forEach((partition, offset) -> offsets.computeIfAbsent(partition,
				(key) -> this.group.offsets().isOutdated(partition, offset) ? this.resolver.afterRecreation(partition)
						: offset.offset()));
		OffsetBackup backup = this.group.backup();
		if (backup != null && !offsets.keySet().containsAll(partitions)) {
			backup
				.expiredOffsets(partitions.stream().filter(Predicate.not(offsets::containsKey)).toList(),
						this.resolver::beginningOf)
				.forEach(offsets::putIfAbsent);
		}
		if (offsets.isEmpty() && this.resolver.needsReset() && isNewGroup()) {
			// Committed at once and for all members. From then on, a partition without an
			// offset is a new one.
			Map<TopicPartition, Long> initial = this.resolver.reset(this.group.partitions());
			if (!this.group.offsets().commitSync(initial)) {
				return Optional.empty();
			}
			offsets.putAll(initial);
		}
		this.run.groupIsKnown = true;
		Map<TopicPartition, Long> starts = this.resolver.starts(partitions, offsets,
				Objects.requireNonNullElse(this.run.ends, Map.of()));
		this.group.offsets().assigned(starts);
		return Optional.of(starts);
	}

	private boolean isNewGroup() {
		return !this.run.groupIsKnown
				&& this.group.offsets().fetchIgnoringTransactions(this.group.partitions()).isEmpty();
	}

}
