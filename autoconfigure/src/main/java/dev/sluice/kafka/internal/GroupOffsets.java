package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;

/**
 * Reads and commits the group's offsets for one consumer, and keeps them from expiring.
 * Only the polling thread calls it.
 */
final class GroupOffsets {

	/** Well below one minute, which is the shortest {@code offsets.retention.minutes}. */
	static final long KEEP_ALIVE_INTERVAL = Duration.ofSeconds(15).toNanos();

	private static final Duration FETCH_ATTEMPT = Duration.ofSeconds(3);

	private final KafkaConsumer<?, ?> consumer;

	private final ClusterConnection cluster;

	private final String groupId;

	private final TopicIdCheck topicIds;

	private final Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommit;

	/** Whether the consumer is outside the group, and only looks at its offsets. */
	private final boolean readOnly;

	/** The latest offset of each assigned partition that is safe to commit. */
	private final Map<TopicPartition, Long> latest = new HashMap<>();

	/** The offsets that this member has committed since it got its partitions. */
	private final Map<TopicPartition, Long> confirmed = new HashMap<>();

	/** The offsets that the group had, or that this member has committed since. */
	private final Map<TopicPartition, Long> known = new HashMap<>();

	private long lastKeepAlive = System.nanoTime();

	/** Whether a transaction may have committed later offsets than the latest. */
	private boolean transactionInDoubt;

	private Duration waited = Duration.ZERO;

	GroupOffsets(KafkaConsumer<?, ?> consumer, ClusterConnection cluster, String groupId, TopicIdCheck topicIds,
			Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommit) {
		this.consumer = consumer;
		this.cluster = cluster;
		this.groupId = groupId;
		this.topicIds = topicIds;
		this.onCommit = onCommit;
		this.readOnly = !cluster.settings().containsKey(ConsumerConfig.GROUP_ID_CONFIG);
	}

	/** Fetches the group's offsets. A partition that has none is left out. */
	Map<TopicPartition, OffsetAndMetadata> fetch(Set<TopicPartition> partitions, Duration timeout) {
		return this.readOnly ? fetchIgnoringTransactions(partitions)
				: withoutNulls(this.consumer.committed(partitions, timeout));
	}

	/**
	 * Fetches the offsets of newly assigned partitions. It returns nothing while an open
	 * transaction hides them, so that the run can be stopped meanwhile.
	 */
	Optional<Map<TopicPartition, OffsetAndMetadata>> tryFetch(Set<TopicPartition> partitions) {
		try {
			Map<TopicPartition, OffsetAndMetadata> offsets = fetch(partitions, FETCH_ATTEMPT);
			this.waited = Duration.ZERO;
			offsets.forEach((partition, offset) -> this.known.put(partition, offset.offset()));
			return Optional.of(offsets);
		}
		catch (TimeoutException ex) {
			this.waited = this.waited.plus(FETCH_ATTEMPT);
			if (this.waited.compareTo(this.cluster.timeout()) < 0) {
				return Optional.empty();
			}
			// This throws if the cause is that no broker answers.
			fetchIgnoringTransactions(partitions);
			throw new ConnectionLostException("Cannot read the offsets of group " + this.groupId + ": for "
					+ this.waited.toMillis() + " ms an open transaction of another producer has held offsets for "
					+ partitions + ". Wait for it to time out, or find and abort it with kafka-transactions.sh.", ex);
		}
	}

	/** Fetches the last committed offsets, without waiting for open transactions. */
	Map<TopicPartition, OffsetAndMetadata> fetchIgnoringTransactions(Set<TopicPartition> partitions) {
		return withoutNulls(
				this.cluster.ask("read the offsets of group " + this.groupId,
						(admin) -> admin.listConsumerGroupOffsets(
								Map.of(this.groupId, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions)),
								new ListConsumerGroupOffsetsOptions().timeoutMs(ClientSettings.millis(FETCH_ATTEMPT)))
							.partitionsToOffsetAndMetadata()));
	}

	private static Map<TopicPartition, OffsetAndMetadata> withoutNulls(Map<TopicPartition, OffsetAndMetadata> fetched) {
		Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(fetched);
		offsets.values().removeIf(Objects::isNull);
		return offsets;
	}

	/** Says whether an offset was committed for an earlier topic of the same name. */
	boolean isOutdated(TopicPartition partition, OffsetAndMetadata offset) {
		String prefix = metadataPrefix();
		return offset.metadata().startsWith(prefix)
				&& this.topicIds.isOutdated(partition.topic(), offset.metadata().substring(prefix.length()));
	}

	/**
	 * Says whether an offset was committed by Sluice, and not by another client or a
	 * tool.
	 */
	static boolean isFromSluice(OffsetAndMetadata offset) {
		return offset.metadata().startsWith("sluice/");
	}

	// The cluster's id is part of it because mirroring tools copy offsets with their
	// metadata, and a mirrored topic has another id.
	private String metadataPrefix() {
		return "sluice/1 " + this.cluster.clusterId() + " ";
	}

	private Map<TopicPartition, OffsetAndMetadata> withMetadata(Map<TopicPartition, Long> offsets) {
		Map<TopicPartition, OffsetAndMetadata> converted = new HashMap<>();
		offsets.forEach((partition, offset) -> converted.put(partition,
				new OffsetAndMetadata(offset, metadataPrefix() + this.topicIds.idOf(partition.topic()))));
		return converted;
	}

	/** Notes the offsets at which newly assigned partitions start. */
	void assigned(Map<TopicPartition, Long> starts) {
		this.latest.putAll(starts);
	}

	/** Says whether committing these offsets would move none of the group's. */
	boolean hasAll(Map<TopicPartition, Long> offsets) {
		return offsets.entrySet()
			.stream()
			.allMatch((offset) -> offset.getValue().equals(this.known.get(offset.getKey()))
					|| (offset.getValue() == 0 && !this.known.containsKey(offset.getKey())));
	}

	void revokeAll() {
		this.known.clear();
		this.latest.clear();
		this.confirmed.clear();
	}

	Map<TopicPartition, Long> latest() {
		return Collections.unmodifiableMap(this.latest);
	}

	/**
	 * Commits the offsets that have moved, and waits for the answer.
	 * @return false if a rebalance is in the way
	 */
	boolean commit(Map<TopicPartition, Long> offsets) {
		Map<TopicPartition, Long> moved = moved(offsets);
		boolean done = moved.isEmpty() || commitSync(moved);
		if (done) {
			committed(moved);
		}
		return done;
	}

	/**
	 * Commits offsets whether or not they have moved, and whoever holds their partitions.
	 */
	boolean commitSync(Map<TopicPartition, Long> offsets) {
		if (this.readOnly) {
			return true;
		}
		this.topicIds.verifyBeforeCommit();
		try {
			this.consumer.commitSync(withMetadata(offsets));
			return true;
		}
		catch (RebalanceInProgressException ex) {
			return false;
		}
		catch (KafkaException ex) {
			this.topicIds.verifyAfterFailedCommit(ex);
			throw explain(ex);
		}
	}

	void commitAsync(Map<TopicPartition, Long> offsets) {
		Map<TopicPartition, Long> moved = moved(offsets);
		if (!moved.isEmpty()) {
			this.topicIds.verifyBeforeCommit();
			this.consumer.commitAsync(withMetadata(moved), (sent, failure) -> {
				if (failure == null) {
					committed(moved);
				}
				else if (Failures.isCausedBy(failure, AuthorizationException.class)) {
					throw explain(failure);
				}
			});
		}
	}

	private SluiceException explain(Exception failure) {
		return this.cluster.explain("commit the offsets of group " + this.groupId, failure);
	}

	private Map<TopicPartition, Long> moved(Map<TopicPartition, Long> offsets) {
		offsets.forEach(this.latest::replace);
		Map<TopicPartition, Long> moved = new HashMap<>(offsets);
		moved.entrySet().removeAll(this.confirmed.entrySet());
		return moved;
	}

	void committed(Map<TopicPartition, Long> offsets) {
		if (!offsets.isEmpty()) {
			this.confirmed.putAll(offsets);
			this.known.putAll(offsets);
			this.onCommit.accept(withMetadata(offsets));
		}
	}

	/** Returns offsets in the form in which a transaction is about to commit them. */
	Map<TopicPartition, OffsetAndMetadata> beforeTransactionCommit(Map<TopicPartition, Long> offsets) {
		this.topicIds.verifyBeforeCommit();
		this.transactionInDoubt = true;
		return withMetadata(offsets);
	}

	/** Throws if a change of topic is why a transaction could not take the offsets. */
	void afterFailedTransactionCommit(KafkaException thrown) {
		this.topicIds.verifyAfterFailedCommit(thrown);
	}

	void afterTransactionCommit(Map<TopicPartition, Long> offsets) {
		offsets.forEach(this.latest::replace);
		this.transactionInDoubt = false;
	}

	/**
	 * Commits all offsets again now and then. When a group becomes empty, the broker
	 * deletes each offset whose last commit is older than its retention. The commit is
	 * synchronous, so that it cannot overtake a later transaction.
	 */
	void keepAlive() {
		if (System.nanoTime() - this.lastKeepAlive >= KEEP_ALIVE_INTERVAL && !this.latest.isEmpty()
				&& !this.transactionInDoubt) {
			this.lastKeepAlive = System.nanoTime();
			commitSync(this.latest);
		}
	}

}
