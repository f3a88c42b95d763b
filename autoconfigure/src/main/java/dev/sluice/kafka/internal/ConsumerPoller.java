package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;

import dev.sluice.flow.spi.Batch;

/**
 * Makes a consumer's polls, each as long as suits what it waits for, and notices brokers
 * that are gone and topics that have changed.
 */
final class ConsumerPoller {

	private static final Duration POLL = Duration.ofMillis(100);

	private static final Duration QUIET_POLL = Duration.ofMillis(500);

	private final KafkaConsumer<byte[], byte[]> consumer;

	private final RawDeserializer deserializer;

	private final GroupMember group;

	private final AssignedPartitions assignment;

	private final BrokerLivenessCheck liveness;

	private long opened = System.nanoTime();

	private long lastPoll = this.opened;

	ConsumerPoller(KafkaConsumer<byte[], byte[]> consumer, RawDeserializer deserializer, GroupMember group,
			AssignedPartitions assignment) {
		this.consumer = consumer;
		this.deserializer = deserializer;
		this.group = group;
		this.assignment = assignment;
		this.liveness = new BrokerLivenessCheck(consumer, group.cluster(), group.partitions());
	}

	/**
	 * Polls the partitions that are not paused.
	 * @throws OffsetOutOfRangeException for the caller to {@link #skipGaps skip}
	 */
	ConsumerRecords<byte[], byte[]> fetch() {
		this.liveness.check(this.assignment.cursors().values());
		ConsumerRecords<byte[], byte[]> records = pollConsumer(fetchPoll());
		if (!records.nextOffsets().isEmpty()) {
			this.liveness.gotRecords();
		}
		return records;
	}

	/** Notes that the consumer is joining its group again. */
	void expectAssignment() {
		this.opened = System.nanoTime();
	}

	void awaitGroup() {
		idle(groupPoll());
	}

	void idleIfDue() {
		if (System.nanoTime() - this.lastPoll >= POLL.toNanos()) {
			idle(Duration.ZERO);
		}
	}

	private ConsumerRecords<byte[], byte[]> pollConsumer(Duration wait) {
		this.lastPoll = System.nanoTime();
		this.deserializer.startPoll();
		try {
			return this.consumer.poll(wait);
		}
		finally {
			// A deleted topic also explains whatever the poll may have thrown.
			this.group.topicIds().verifyAfterMetadataUpdate();
		}
	}

	/**
	 * A poll does not return early for an assignment, so it is short while one is likely
	 * to come.
	 */
	private Duration groupPoll() {
		return Duration.ofMillis(isJoining() ? 1 : 20);
	}

	private Duration fetchPoll() {
		if (expectsPartitions()) {
			return groupPoll();
		}
		return this.liveness.isQuiet() ? QUIET_POLL : POLL;
	}

	boolean expectsPartitions() {
		return this.assignment.cursors().isEmpty() && isJoining();
	}

	private boolean isJoining() {
		return System.nanoTime() - this.opened < 2 * POLL.toNanos();
	}

	/** Serves the group, and fetches nothing. */
	List<Batch<byte[]>> idle(Duration wait) {
		this.assignment.fetchOnly(Set.of());
		try {
			pollConsumer(wait);
		}
		catch (OffsetOutOfRangeException ex) {
			// This answers a fetch that was sent before the pause.
			skipGaps(ex);
		}
		this.liveness.check(this.assignment.cursors().values());
		return List.of();
	}

	List<Batch<byte[]>> skipGaps(OffsetOutOfRangeException gaps) {
		List<Batch<byte[]>> batches = new ArrayList<>();
		gaps.offsetOutOfRangePartitions().forEach((partition, offset) -> {
			PartitionCursor cursor = Objects.requireNonNull(this.assignment.cursors().get(partition));
			cursor.position = this.group.resolver()
				.afterGap(partition, offset,
						(gaps instanceof LogTruncationException cut) ? cut.divergentOffsets().get(partition) : null);
			this.assignment.position(cursor);
			batches.add(new Batch<>(cursor.partition, List.of(), cursor.position));
		});
		return batches;
	}

}
