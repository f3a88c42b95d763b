package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Asks for the end offsets while no records arrive. That shows whether the brokers still
 * answer, which empty polls do not, and keeps the lag current.
 */
final class BrokerLivenessCheck {

	private static final long LAG_INTERVAL = Duration.ofSeconds(1).toNanos();

	private final KafkaConsumer<?, ?> consumer;

	private final ClusterConnection cluster;

	private final Set<TopicPartition> partitions;

	private final long interval;

	private final Duration requestTimeout;

	private long lastHeard = System.nanoTime();

	private long lastAsked = this.lastHeard;

	private long lastLag = this.lastHeard;

	private long lastRecords = this.lastHeard;

	private boolean unanswered;

	BrokerLivenessCheck(KafkaConsumer<?, ?> consumer, ClusterConnection cluster, Set<TopicPartition> partitions) {
		this.consumer = consumer;
		this.cluster = cluster;
		this.partitions = partitions;
		this.interval = Math.min(Duration.ofSeconds(5).toNanos(), cluster.timeout().toNanos() / 3);
		// The request queues behind a fetch that may be waiting for records.
		this.requestTimeout = Duration.ofMillis(
				1000 + 2 * ClientSettings.number(cluster.settings(), ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 500));
	}

	void gotRecords() {
		heard();
		this.lastRecords = this.lastAsked;
	}

	/** Says whether no record has arrived for a while, so that polls may be longer. */
	boolean isQuiet() {
		return System.nanoTime() - this.lastRecords >= 2 * LAG_INTERVAL;
	}

	private void heard() {
		this.lastAsked = System.nanoTime();
		this.unanswered = false;
	}

	void check(Collection<PartitionCursor> cursors) {
		long now = System.nanoTime();
		if (now - this.lastLag >= LAG_INTERVAL && !isQuiet()) {
			this.lastLag = now;
			cursors.stream().filter((cursor) -> cursor.end == Long.MAX_VALUE).forEach(this::refreshLag);
		}
		if (now - this.lastAsked < this.interval) {
			return;
		}
		if (!this.unanswered) {
			this.lastHeard = now - this.interval;
		}
		try {
			Map<TopicPartition, Long> ends = this.consumer.endOffsets(this.partitions, this.requestTimeout);
			cursors.forEach((cursor) -> cursor.logEnd = ends.getOrDefault(cursor.topicPartition, cursor.logEnd));
			heard();
		}
		catch (TimeoutException ex) {
			this.unanswered = true;
			this.lastAsked = System.nanoTime();
			if (this.lastAsked - this.lastHeard >= this.cluster.timeout().toNanos()) {
				throw ex;
			}
		}
	}

	private void refreshLag(PartitionCursor cursor) {
		this.consumer.currentLag(cursor.topicPartition)
			.ifPresent((lag) -> cursor.logEnd = Math.max(cursor.logEnd, cursor.position + lag));
	}

}
