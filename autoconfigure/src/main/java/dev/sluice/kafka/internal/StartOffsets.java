package dev.sluice.kafka.internal;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.ReadContext;

/**
 * Finds the offset at which each newly assigned partition starts. In order of precedence,
 * that is the offset that a destination stores, the group's, and the backup of an expired
 * one. A partition without any starts at its beginning, unless the whole group is new and
 * {@code auto.offset.reset} says otherwise.
 */
final class StartOffsets {

	private static final Logger logger = LoggerFactory.getLogger(StartOffsets.class);

	private final ReadContext context;

	private final GroupMember group;

	private final OffsetResolver resolver;

	private final SourceRunState run;

	private final @Nullable Repair repair;

	StartOffsets(ReadContext context, GroupMember group, OffsetResolver resolver, SourceRunState run,
			@Nullable Repair repair) {
		this.repair = repair;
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
		Optional<Map<TopicPartition, Long>> starts;
		if (this.repair instanceof Repair.Rewind || this.repair instanceof Repair.Backfill) {
			starts = Optional
				.of((this.repair instanceof Repair.Rewind rewind) ? this.resolver.at(rewind.time(), partitions)
						: this.resolver.starts(partitions, offsets, Map.of()));
			starts.ifPresent(this.resolver::warnOfDeletedRecords);
		}
		else {
			starts = ofGroup(partitions, offsets);
		}
		starts.ifPresent(this.group.offsets()::assigned);
		return starts;
	}

	/** Completes the offsets that a destination has stored. */
	private Optional<Map<TopicPartition, Long>> ofGroup(Set<TopicPartition> partitions,
			Map<TopicPartition, Long> offsets) {
		Map<TopicPartition, OffsetAndMetadata> committed = this.group.offsets().tryFetch(partitions).orElse(null);
		if (committed == null) {
			return Optional.empty();
		}
		warnOfReset(offsets, committed);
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
		return Optional
			.of(this.resolver.starts(partitions, offsets, Objects.requireNonNullElse(this.run.ends, Map.of())));
	}

	/**
	 * A run that died between its two commits leaves the group behind as well, but with
	 * an offset that Sluice has marked as its own.
	 */
	private void warnOfReset(Map<TopicPartition, Long> stored, Map<TopicPartition, OffsetAndMetadata> committed) {
		boolean moved = committed.entrySet()
			.stream()
			.anyMatch((entry) -> !GroupOffsets.isFromSluice(entry.getValue())
					&& stored.getOrDefault(entry.getKey(), entry.getValue().offset()) != entry.getValue().offset());
		boolean deleted = committed.isEmpty() && !stored.isEmpty() && !this.run.groupIsKnown;
		if ((moved || deleted) && this.context.storesPositions()) {
			logger
				.warn("{}: the offsets of group {} {}. A reset of the group has no effect, because the position is kept "
						+ "with the output, in its table or folder. The run goes on at {}. To move the position, stop the "
						+ "group and call rewind(..) on the network, or start the application with --sluice.repair.rewind=NAME --sluice.repair.to=TIME.",
						this.context.runName(), this.group.id(), moved ? "were reset" : "are missing, as after a reset",
						stored);
		}
	}

	private boolean isNewGroup() {
		return !this.run.groupIsKnown
				&& this.group.offsets().fetchIgnoringTransactions(this.group.partitions()).isEmpty();
	}

}
