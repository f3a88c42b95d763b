package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToIntFunction;

import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.internal.Require;

/**
 * The topics of a destination whose rows name their own. Each is checked when its first
 * row comes.
 */
final class RoutedTopics {

	private static final Logger logger = LoggerFactory.getLogger(RoutedTopics.class);

	/** How long a missing topic is taken to stay so, unless it is seen to exist. */
	private static final Duration CREATION_INTERVAL = Duration.ofMinutes(1);

	private final ClusterConnection cluster;

	private final WriteContext context;

	private final BackgroundThread lookups;

	private final ToIntFunction<String> partitionCount;

	private final Map<String, TopicLimitCheck> known = new ConcurrentHashMap<>();

	/** When the brokers were last given the chance to create each missing topic. */
	private final Map<String, Long> creationTried = new HashMap<>();

	/**
	 * Starts with no topic.
	 * @param partitionCount asks the producer, for which brokers may create the topic
	 */
	RoutedTopics(ClusterConnection cluster, WriteContext context, BackgroundThread lookups,
			ToIntFunction<String> partitionCount) {
		this.cluster = cluster;
		this.context = context;
		this.lookups = lookups;
		this.partitionCount = partitionCount;
	}

	/**
	 * Gives the check of a topic's limits.
	 * @throws RowRefusedException if there is no such topic
	 */
	TopicLimitCheck limitsOf(String topic) {
		TopicLimitCheck check = this.known.get(topic);
		return (check != null) ? check : add(topic);
	}

	private synchronized TopicLimitCheck add(String topic) {
		if (!Require.isTopic(topic)) {
			throw new RowRefusedException("The row's topic has a name that Kafka does not allow");
		}
		if (this.context.reader() instanceof KafkaReader<?> reader && reader.matches(this.cluster.clusterId(), topic)) {
			throw new RowRefusedException(
					"Topic " + topic + " matches the source's pattern, so the row would be read again without end");
		}
		TopicAdmin admin = new TopicAdmin(this.cluster);
		if (!this.known.containsKey(topic) && admin.describe(topic).isEmpty() && !isCreatedOnDemand(admin, topic)) {
			throw new RowRefusedException("Topic " + topic + " does not exist on the cluster at "
					+ this.cluster.address() + ". Check its name, or create it");
		}
		return this.known.computeIfAbsent(topic, (name) -> new TopicLimitCheck(name, this.cluster,
				new AtomicReference<>(), this.context, this.lookups, () -> this.partitionCount.applyAsInt(name)));
	}

	// The producer waits for a missing topic for so long that the transaction could time
	// out, so it waits on a thread of its own.
	private boolean isCreatedOnDemand(TopicAdmin admin, String topic) {
		long now = System.nanoTime();
		this.creationTried.values().removeIf((tried) -> now - tried > CREATION_INTERVAL.toNanos());
		if (this.creationTried.putIfAbsent(topic, now) != null) {
			return false;
		}
		this.context.threads("metadata").newThread(() -> askProducer(topic)).start();
		return admin.awaitDescription(topic, new DescribeTopicsOptions()).isPresent();
	}

	private void askProducer(String topic) {
		try {
			logger.debug("Topic {} was created with {} partitions", topic, this.partitionCount.applyAsInt(topic));
		}
		catch (KafkaException | IllegalStateException ex) {
			logger.debug("The brokers have not created topic {}", topic);
		}
	}

}
