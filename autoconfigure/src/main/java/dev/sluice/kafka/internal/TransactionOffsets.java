package dev.sluice.kafka.internal;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.spi.Partition;
import dev.sluice.kafka.AccessDeniedException;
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

/**
 * Adds the source's offsets to a transaction: for the group, and as copies in the
 * positions topic. Only the polling thread calls it.
 */
final class TransactionOffsets {

	private final KafkaProducer<byte[], byte[]> producer;

	private final GroupMember group;

	private final OffsetBackup backup;

	/**
	 * When all offsets were last committed, or empty if another transaction commits them.
	 */
	private OptionalLong lastFullCommit = OptionalLong.empty();

	TransactionOffsets(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, GroupMember group,
			BackgroundThread lookups) {
		this.producer = producer;
		this.group = group;
		this.backup = new OffsetBackup(cluster, group, producer, lookups);
		group.useBackup(this.backup);
	}

	/**
	 * Returns the offsets to commit. Now and then they include those that have not moved,
	 * because the age of a copy tells an expired group from a deleted one.
	 */
	Map<TopicPartition, Long> due(Map<Partition, Long> moved) {
		Map<TopicPartition, Long> offsets = PartitionCursor.toKafka(moved);
		long now = System.nanoTime();
		boolean renew = this.lastFullCommit.isEmpty() ? !moved.isEmpty()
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
	}

	private void sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets) {
		try {
			this.producer.sendOffsetsToTransaction(offsets, this.group.metadata());
		}
		catch (KafkaException ex) {
			// For a topic, the producer keeps only the broker's message.
			if (ClusterConnection.isCausedBy(ex, GroupAuthorizationException.class) || Faults.causes(ex)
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
