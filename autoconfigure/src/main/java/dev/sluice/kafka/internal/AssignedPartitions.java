package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.spi.ReadContext;

/**
 * The partitions that a consumer holds. A new one stays paused until it has a cursor.
 * When any partition is revoked, the engine commits and drops its unfinished work, so all
 * cursors are discarded.
 */
final class AssignedPartitions implements ConsumerRebalanceListener {

	private final KafkaConsumer<?, ?> consumer;

	private final ReadContext context;

	private final GroupMember group;

	private final Duration revocationTimeout;

	private final Map<TopicPartition, PartitionCursor> cursors = new TreeMap<>(PartitionCursor.ORDER);

	private final Set<TopicPartition> unpositioned = new HashSet<>();

	private final Set<TopicPartition> fetching = new HashSet<>();

	private boolean changed = true;

	private boolean joined;

	private boolean leaving;

	AssignedPartitions(KafkaConsumer<?, ?> consumer, ReadContext context, GroupMember group) {
		this.consumer = consumer;
		this.context = context;
		this.group = group;
		this.revocationTimeout = Duration.ofMillis(
				ClientSettings.number(group.cluster().settings(), ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, 300_000)
						* 4 / 5);
	}

	@Override
	public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
		this.joined = true;
		if (!partitions.isEmpty()) {
			this.consumer.pause(partitions);
			// Without some position, the consumer would fetch the committed offset
			// itself.
			partitions.forEach((partition) -> this.consumer.seek(partition, 0));
			this.unpositioned.addAll(partitions);
			this.changed = true;
		}
	}

	@Override
	public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
		if (!this.leaving && !partitions.isEmpty()) {
			this.context.revoke(this.revocationTimeout);
			forget(partitions);
		}
	}

	@Override
	public void onPartitionsLost(Collection<TopicPartition> partitions) {
		if (!this.leaving && !partitions.isEmpty()) {
			this.context.lost(ClusterConnection.evicted("go on in group " + this.group.id(), null));
			forget(partitions);
		}
	}

	private void forget(Collection<TopicPartition> gone) {
		this.fetching.removeAll(Set.copyOf(gone));
		fetchOnly(Set.of());
		this.unpositioned.addAll(this.cursors.keySet());
		this.unpositioned.removeAll(Set.copyOf(gone));
		this.cursors.clear();
		this.group.offsets().revokeAll();
		this.changed = true;
	}

	void fetchOnly(Set<TopicPartition> wanted) {
		if (this.fetching.equals(wanted)) {
			return;
		}
		List<TopicPartition> stopped = this.fetching.stream().filter(Predicate.not(wanted::contains)).toList();
		List<TopicPartition> started = wanted.stream().filter(Predicate.not(this.fetching::contains)).toList();
		if (!stopped.isEmpty()) {
			this.consumer.pause(stopped);
		}
		if (!started.isEmpty()) {
			this.consumer.resume(started);
		}
		this.fetching.clear();
		this.fetching.addAll(wanted);
	}

	void position(PartitionCursor cursor) {
		cursor.forgetLeftover();
		this.consumer.seek(cursor.topicPartition, cursor.position);
		this.unpositioned.remove(cursor.topicPartition);
		this.cursors.put(cursor.topicPartition, cursor);
	}

	Map<TopicPartition, PartitionCursor> cursors() {
		return this.cursors;
	}

	Set<TopicPartition> unpositioned() {
		return Set.copyOf(this.unpositioned);
	}

	boolean hasChanged() {
		return this.changed;
	}

	/** Has the fetcher look at the assignment again, as after a rebalance. */
	void review() {
		this.changed = true;
	}

	/** Leaves the group, and stays ready to join it again. */
	void unsubscribe() {
		this.consumer.unsubscribe();
		this.joined = false;
	}

	void acceptChange() {
		this.changed = false;
	}

	boolean hasJoined() {
		return this.joined || this.consumer.groupMetadata().generationId() > 0;
	}

	/** Has the callbacks do nothing, because the consumer is about to close. */
	void leave() {
		this.leaving = true;
	}

}
