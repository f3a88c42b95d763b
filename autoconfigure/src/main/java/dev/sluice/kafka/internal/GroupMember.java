package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.RecentCommits;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * A consumer as a member of its group: its commits, and what it knows of the others.
 */
final class GroupMember implements Group {

	private static final Duration ATTEMPT = Duration.ofSeconds(3);

	private final KafkaConsumer<?, ?> consumer;

	private final ClusterConnection cluster;

	private final String id;

	private final List<TopicPartition> partitions;

	private final Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommit;

	private final OffsetResolver resolver;

	/** The group's offsets of the partitions that this member holds. */
	private final Map<TopicPartition, OffsetAndMetadata> known = new HashMap<>();

	private final RecentCommits recent = new RecentCommits();

	private Duration waited = Duration.ZERO;

	GroupMember(KafkaConsumer<?, ?> consumer, ClusterConnection cluster, String id, List<TopicPartition> partitions,
			OffsetResolver resolver, Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommit) {
		this.consumer = consumer;
		this.cluster = cluster;
		this.id = id;
		this.partitions = partitions;
		this.resolver = resolver;
		this.onCommit = onCommit;
	}

	@Override
	public String id() {
		return this.id;
	}

	@Override
	public String clusterId() {
		return this.cluster.clusterId();
	}

	@Override
	public String topicId(String topic) {
		Map<String, TopicDescription> topics = this.cluster.ask("describe topic " + topic,
				(admin) -> admin.describeTopics(List.of(topic)).allTopicNames());
		return Objects.requireNonNull(topics.get(topic)).topicId().toString();
	}

	ClusterConnection cluster() {
		return this.cluster;
	}

	ConsumerGroupMetadata metadata() {
		return this.consumer.groupMetadata();
	}

	Set<String> memberIds() {
		Map<String, ConsumerGroupDescription> groups = this.cluster.ask("describe group " + this.id,
				(admin) -> admin.describeConsumerGroups(List.of(this.id)).all());
		return Objects.requireNonNull(groups.get(this.id))
			.members()
			.stream()
			.map(MemberDescription::consumerId)
			.collect(Collectors.toSet());
	}

	/** Asks for the group's offsets. A partition that has none is left out. */
	Map<TopicPartition, Long> fetch(Set<TopicPartition> wanted, Duration timeout) {
		return offsetsOf(this.consumer.committed(wanted, timeout));
	}

	private static Map<TopicPartition, Long> offsetsOf(Map<TopicPartition, OffsetAndMetadata> committed) {
		Map<TopicPartition, Long> offsets = new HashMap<>();
		committed.forEach((partition, offset) -> {
			if (offset != null) {
				offsets.put(partition, offset.offset());
			}
		});
		return offsets;
	}

	/**
	 * Asks for the offsets of partitions that this member is about to read. It gives none
	 * while an open transaction hides them, so that the run can be stopped meanwhile.
	 */
	Optional<Map<TopicPartition, Long>> acquire(Set<TopicPartition> acquired) {
		try {
			Map<TopicPartition, Long> offsets = fetch(acquired, ATTEMPT);
			offsets.forEach((partition, offset) -> this.known.put(partition, new OffsetAndMetadata(offset)));
			this.waited = Duration.ZERO;
			return Optional.of(offsets);
		}
		catch (TimeoutException ex) {
			this.waited = this.waited.plus(ATTEMPT);
			if (this.waited.compareTo(this.cluster.timeout()) < 0) {
				return Optional.empty();
			}
			// This throws if it is the brokers that are silent.
			lastCommitted(acquired);
			throw new ConnectionLostException("Cannot read the offsets of group " + this.id + ": for "
					+ this.waited.toMillis() + " ms an open transaction of another producer has held offsets for "
					+ acquired + ". Wait for it to time out, or find and abort it with kafka-transactions.sh.", ex);
		}
	}

	/** Asks for the group's offsets, whatever open transactions may make of them. */
	private Map<TopicPartition, Long> lastCommitted(Set<TopicPartition> wanted) {
		return offsetsOf(this.cluster.ask("read the offsets of group " + this.id, (admin) -> admin
			.listConsumerGroupOffsets(Map.of(this.id, new ListConsumerGroupOffsetsSpec().topicPartitions(wanted)),
					new ListConsumerGroupOffsetsOptions().timeoutMs(ClientSettings.millis(ATTEMPT)))
			.partitionsToOffsetAndMetadata()));
	}

	void releaseAll() {
		this.recent.forgetAll();
		this.known.clear();
	}

	@Override
	public boolean commit(Map<Partition, Long> offsets) {
		Map<Partition, Long> moved = this.recent.due(offsets);
		try {
			if (!moved.isEmpty()) {
				this.consumer.commitSync(PartitionCursor.toKafka(moved));
				committed(moved);
			}
			return true;
		}
		catch (RebalanceInProgressException ex) {
			return false;
		}

		catch (KafkaException ex) {
			throw this.cluster.explain("commit the offsets of group " + this.id, ex);
		}
	}

	@Override
	public void commitLater(Map<Partition, Long> offsets) {
		Map<Partition, Long> moved = this.recent.due(offsets);
		if (!moved.isEmpty()) {
			this.consumer.commitAsync(PartitionCursor.toKafka(moved), (sent, failure) -> {
				if (failure == null) {
					committed(moved);
				}
				else if (ClusterConnection.isCausedBy(failure, AuthorizationException.class)) {
					throw this.cluster.explain("commit the offsets of group " + this.id, failure);
				}
			});
		}
	}

	@Override
	public void committed(Map<Partition, Long> offsets) {
		if (!offsets.isEmpty()) {
			Map<TopicPartition, OffsetAndMetadata> converted = PartitionCursor.toKafka(offsets);
			this.recent.note(offsets);
			this.known.putAll(converted);
			this.onCommit.accept(converted);
		}
	}

	@Override
	public long remaining() {
		return this.cluster.call("ask what group " + this.id + " has still to read", () -> {
			Set<TopicPartition> others = new HashSet<>(this.partitions);
			others.removeAll(this.known.keySet());
			Map<TopicPartition, Long> committed = new HashMap<>();
			if (!others.isEmpty()) {
				committed.putAll(this.resolver.earliest(others));
				lastCommitted(others).forEach((partition, offset) -> committed.merge(partition, offset, Math::max));
			}
			this.known.forEach((partition, offset) -> committed.put(partition, offset.offset()));
			return this.consumer.endOffsets(this.partitions, Duration.ofSeconds(3))
				.entrySet()
				.stream()
				.mapToLong((end) -> Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), 0L)))
				.sum();
		});
	}

}
