package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;

import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.kafka.AccessDeniedException;

/**
 * Adds the source's offsets to a transaction: for the group, and as copies in the
 * positions topic.
 */
final class TransactionOffsets implements TransactionPositions {

	private final KafkaProducer<byte[], byte[]> producer;

	private final GroupMember group;

	private final OffsetBackup backup;

	private final boolean bounded;

	/**
	 * When all offsets were last committed, or empty if another transaction commits them.
	 */
	private OptionalLong lastFullCommit = OptionalLong.empty();

	private Map<TopicPartition, Long> moved = Map.of();

	private Map<TopicPartition, Long> sent = Map.of();

	TransactionOffsets(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, GroupMember group,
			BackgroundThread lookups, boolean bounded) {
		this.bounded = bounded;
		this.producer = producer;
		this.group = group;
		this.backup = new OffsetBackup(cluster, group, producer, lookups);
		group.useBackup(this.backup);
	}

	// The reader finds the group's offsets itself.
	@Override
	public Map<Partition, Position> load(Set<Partition> partitions) {
		return Map.of();
	}

	@Override
	public void store(Map<Partition, Position> positions) {
		this.moved = KafkaPositions.toOffsets(positions);
	}

	/**
	 * Returns the offsets to commit. Now and then they include those that have not moved,
	 * because the age of a copy tells an expired group from a deleted one.
	 */
	private Map<TopicPartition, Long> due() {
		Map<TopicPartition, Long> offsets = new HashMap<>(this.moved);
		long now = System.nanoTime();
		boolean renew = this.lastFullCommit.isEmpty() ? !offsets.isEmpty()
				: now - this.lastFullCommit.getAsLong() >= GroupOffsets.KEEP_ALIVE_INTERVAL;
		if (renew && this.backup.isAvailable()) {
			this.lastFullCommit = OptionalLong.of(now);
			this.group.offsets().latest().forEach(offsets::putIfAbsent);
		}
		return offsets;
	}

	@Override
	public void send(boolean hasRows, Runnable begin) {
		// An empty run makes no transaction. Its reader still renews the group's offsets.
		boolean empty = this.bounded && !hasRows && this.group.offsets().hasAll(this.moved);
		this.sent = empty ? Map.of() : due();
		this.moved = Map.of();
		if (!this.sent.isEmpty()) {
			begin.run();
			List<ProducerRecord<byte[], byte[]>> copies = this.backup.records(this.sent);
			sendOffsets(this.group.offsets().beforeTransactionCommit(this.sent));
			if (!copies.isEmpty()) {
				PositionsTopic.write(this.producer, copies);
			}
		}
	}

	@Override
	public void committed() {
		this.group.offsets().afterTransactionCommit(this.sent);
		this.group.offsets().committed(this.sent);
	}

	private void sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets) {
		try {
			this.producer.sendOffsetsToTransaction(offsets, this.group.metadata());
		}
		catch (KafkaException ex) {
			// For a topic, the producer keeps only the broker's message.
			if (Failures.isCausedBy(ex, GroupAuthorizationException.class) || Failures.causes(ex)
				.stream()
				.anyMatch((cause) -> String.valueOf(cause.getMessage()).contains("Topic authorization failed"))) {
				throw new AccessDeniedException(
						"Cannot commit the offsets in the transaction: access is denied. The destination's login needs Read on group "
								+ this.group.id() + " and on the source's topics "
								+ offsets.keySet().stream().map(TopicPartition::topic).distinct().sorted().toList()
								+ ".",
						ex);
			}
			this.group.offsets().afterFailedTransactionCommit(ex);
			throw ex;
		}
	}

}
