package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.kafka.AccessDeniedException;

/**
 * Adds the source's offsets to a transaction: for the group, and as copies in the
 * positions topic. Only the polling thread calls it.
 */
final class TransactionOffsets implements PositionStore {

	private final KafkaProducer<byte[], byte[]> producer;

	private final GroupMember group;

	private final OffsetBackup backup;

	/**
	 * When all offsets were last committed, or empty if another transaction commits them.
	 */
	private OptionalLong lastFullCommit = OptionalLong.empty();

	private Map<TopicPartition, Long> moved = Map.of();

	TransactionOffsets(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, GroupMember group,
			BackgroundThread lookups) {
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
	Map<TopicPartition, Long> due() {
		Map<TopicPartition, Long> offsets = new HashMap<>(this.moved);
		this.moved = Map.of();
		long now = System.nanoTime();
		boolean renew = this.lastFullCommit.isEmpty() ? !offsets.isEmpty()
				: now - this.lastFullCommit.getAsLong() >= GroupOffsets.KEEP_ALIVE_INTERVAL;
		if (renew && this.backup.isAvailable()) {
			this.lastFullCommit = OptionalLong.of(now);
			this.group.offsets().latest().forEach(offsets::putIfAbsent);
		}
		return offsets;
	}

	/** Adds offsets to the open transaction. */
	void send(Map<TopicPartition, Long> offsets) {
		List<ProducerRecord<byte[], byte[]>> positions = this.backup.records(offsets);
		sendOffsets(this.group.offsets().beforeTransactionCommit(offsets));
		if (!positions.isEmpty()) {
			awaitPositions(positions.stream().map(this.producer::send).toList());
		}
	}

	void committed(Map<TopicPartition, Long> offsets) {
		this.group.offsets().afterTransactionCommit(offsets);
		this.group.offsets().committed(offsets);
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
			throw ex;
		}
	}

	private void awaitPositions(List<Future<RecordMetadata>> sent) {
		this.producer.flush();
		try {
			for (Future<RecordMetadata> each : sent) {
				each.get();
			}
		}
		catch (InterruptedException ex) {
			throw new InterruptException(ex);
		}
		catch (ExecutionException ex) {
			if (ex.getCause() instanceof TopicAuthorizationException || ex.getCause() instanceof TimeoutException) {
				// The next session finds out anew whether the topic can be used.
				throw new ConnectionLostException(
						"Cannot write to topic " + PositionsTopic.NAME
								+ ": it was deleted, its leader does not answer, "
								+ "or the login has lost its rights to it. What was not committed will be read again.",
						ex);
			}
			throw new KafkaException(ex.getCause());
		}
	}

}
