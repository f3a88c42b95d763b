package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.CommitDeferredException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.WriteContext;

/**
 * A consumer as a member of its group: what the destinations see of it, and what it can
 * find out about the other members.
 */
final class GroupMember {

	/** The default of the brokers' {@code group.consumer.max.session.timeout.ms}. */
	private static final Duration LONGEST_SESSION = Duration.ofSeconds(60);

	/** The default of the brokers' {@code group.max.session.timeout.ms}. */
	private static final Duration LONGEST_CLASSIC_SESSION = Duration.ofMinutes(30);

	private final KafkaConsumer<?, ?> consumer;

	private final ClusterConnection cluster;

	private final String id;

	private final Set<TopicPartition> partitions;

	private final OffsetResolver resolver;

	private final TopicIdCheck topicIds;

	private final GroupOffsets offsets;

	private @Nullable OffsetBackup backup;

	GroupMember(KafkaConsumer<?, ?> consumer, ClusterConnection cluster, String id, List<TopicPartition> partitions,
			OffsetResolver resolver, TopicIdCheck topicIds, Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommit) {
		this.consumer = consumer;
		this.cluster = cluster;
		this.id = id;
		this.partitions = new LinkedHashSet<>(partitions);
		this.resolver = resolver;
		this.topicIds = topicIds;
		this.offsets = new GroupOffsets(consumer, cluster, id, topicIds, onCommit);
	}

	/** Returns the member that reads for a run, if the run reads Kafka in a group. */
	static @Nullable GroupMember of(WriteContext context) {
		return (context.reader() instanceof KafkaReader<?> reader && !reader.isDetached()) ? reader.group() : null;
	}

	String id() {
		return this.id;
	}

	String clusterId() {
		return this.cluster.clusterId();
	}

	String topicId(String topic) {
		return this.topicIds.idOf(topic).toString();
	}

	ClusterConnection cluster() {
		return this.cluster;
	}

	TopicIdCheck topicIds() {
		return this.topicIds;
	}

	OffsetResolver resolver() {
		return this.resolver;
	}

	GroupOffsets offsets() {
		return this.offsets;
	}

	/**
	 * Returns the partitions of the source's topics, with those that were assigned since
	 * it opened.
	 */
	Set<TopicPartition> partitions() {
		return Collections.unmodifiableSet(this.partitions);
	}

	void addPartitions(Collection<TopicPartition> assigned) {
		this.partitions.addAll(assigned);
	}

	void useBackup(OffsetBackup backup) {
		this.backup = backup;
	}

	@Nullable OffsetBackup backup() {
		return this.backup;
	}

	ConsumerGroupMetadata metadata() {
		return this.consumer.groupMetadata();
	}

	Set<String> memberIds() {
		return describe().members().stream().map(MemberDescription::consumerId).collect(Collectors.toSet());
	}

	/**
	 * Refuses to go on while the group has members other than this one.
	 * @param action what is refused, to follow "Cannot"
	 */
	void requireNoOtherMembers(String action) {
		List<String> others;
		try {
			others = describe().members()
				.stream()
				.filter((member) -> !member.consumerId().equals(metadata().memberId()))
				.map((member) -> member.clientId() + " on " + member.host())
				.toList();
		}
		catch (SluiceException ex) {
			if (Failures.isCausedBy(ex, GroupIdNotFoundException.class)) {
				return;
			}
			throw ex;
		}
		if (!others.isEmpty()) {
			throw new SluiceException("Cannot " + action + " while group " + this.id + " is at work. Its members are "
					+ others
					+ ". Stop them, or wait for their end. One that was killed stays a member until its session times out.");
		}
	}

	/** Returns the partitions that other members hold. */
	Set<TopicPartition> heldByOthers() {
		String own = metadata().memberId();
		return describe().members()
			.stream()
			.filter((member) -> !member.consumerId().equals(own))
			.flatMap((member) -> member.assignment().topicPartitions().stream())
			.collect(Collectors.toSet());
	}

	/**
	 * Returns how long a dead member can keep its partitions. A classic member chooses
	 * its own session timeout, which nobody else can see.
	 */
	Duration longestSession() {
		ConsumerGroupDescription group = describe();
		if (group.type() != GroupType.CONSUMER
				|| !group.members().stream().allMatch((member) -> member.upgraded().orElse(false))) {
			return LONGEST_CLASSIC_SESSION;
		}
		return Duration
			.ofMillis(ClientSettings.number(new TopicAdmin(this.cluster).settingsOf(ConfigResource.Type.GROUP, this.id),
					"consumer.session.timeout.ms", LONGEST_SESSION.toMillis()));
	}

	private ConsumerGroupDescription describe() {
		return Objects.requireNonNull(this.cluster
			.ask("describe group " + this.id, (admin) -> admin.describeConsumerGroups(List.of(this.id)).all())
			.get(this.id));
	}

	/** Commits for the group, unless a transaction has just done so. */
	void commit(Checkpoint checkpoint) {
		Map<TopicPartition, Long> finished = KafkaPositions.toOffsets(checkpoint.positions());
		if (!checkpoint.mustWait()) {
			this.offsets.commitAsync(finished);
		}
		else if (!this.offsets.commit(finished)) {
			throw new CommitDeferredException("Group " + this.id + " is rebalancing", null);
		}
	}

	long remaining() {
		return this.cluster.call("ask what group " + this.id + " has still to read", () -> {
			Map<TopicPartition, Long> committed = new HashMap<>(this.offsets.latest());
			Set<TopicPartition> others = new HashSet<>(this.partitions);
			others.removeAll(committed.keySet());
			if (!others.isEmpty()) {
				committed.putAll(this.resolver.earliest(others));
				this.offsets.fetchIgnoringTransactions(others)
					.forEach((partition, offset) -> committed.merge(partition, offset.offset(), Math::max));
			}
			return this.consumer.endOffsets(this.partitions, Duration.ofSeconds(3))
				.entrySet()
				.stream()
				.mapToLong((end) -> Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), 0L)))
				.sum();
		});
	}

}
