package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.kafka.MissingTopicException;

/**
 * The admin calls that describe and create topics.
 */
final class TopicAdmin {

	private final ClusterConnection cluster;

	TopicAdmin(ClusterConnection cluster) {
		this.cluster = cluster;
	}

	/** Describes a topic, or returns nothing if it does not exist. */
	Optional<TopicDescription> describe(String topic) {
		return describe(topic, new DescribeTopicsOptions());
	}

	Optional<TopicDescription> describe(String topic, DescribeTopicsOptions options) {
		try {
			return Optional.ofNullable(
					this.cluster
						.ask("describe topic " + topic,
								(admin) -> admin.describeTopics(List.of(topic), options).allTopicNames())
						.get(topic));
		}
		catch (MissingTopicException ex) {
			return Optional.empty();
		}
	}

	/** Describes topics in one request, or returns none if one of them does not exist. */
	Map<String, TopicDescription> describeAll(Collection<String> topics) {
		try {
			return this.cluster.ask("describe topic " + String.join(", ", topics),
					(admin) -> admin.describeTopics(topics).allTopicNames());
		}
		catch (MissingTopicException ex) {
			return Map.of();
		}
	}

	/**
	 * Describes a topic that should exist, although a broker may not have heard of it
	 * yet.
	 */
	Optional<TopicDescription> awaitDescription(String topic, DescribeTopicsOptions options) {
		long start = System.nanoTime();
		Optional<TopicDescription> found = describe(topic, options);
		while (found.isEmpty() && System.nanoTime() - start < Duration.ofSeconds(5).toNanos()
				&& this.cluster.awaitRetry(start)) {
			found = describe(topic, options);
		}
		return found;
	}

	/** Creates a topic, unless another client has just done so. */
	void create(NewTopic topic) {
		try {
			this.cluster.ask("create topic " + topic.name(), (admin) -> admin.createTopics(List.of(topic)).all());
		}
		catch (SluiceException ex) {
			if (!Failures.isCausedBy(ex, TopicExistsException.class)) {
				throw ex;
			}
		}
	}

	/**
	 * Waits a moment for the leaders of a topic that may be new. A leader that refuses a
	 * producer's first batch and then accepts its second would refuse the first for ever,
	 * as out of order.
	 */
	void awaitLeaders(String topic, int partitions) {
		Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
			.boxed()
			.collect(Collectors.toMap((each) -> new TopicPartition(topic, each), (each) -> OffsetSpec.latest()));
		// The producer reports a partition that stays without a leader.
		this.cluster.succeeds("wait for the leaders of topic " + topic,
				(admin) -> admin.listOffsets(ends, new ListOffsetsOptions().timeoutMs(5000)).all());
	}

	/**
	 * Returns the settings of a topic, broker or group, or none if the login may not see
	 * them.
	 */
	Map<String, Object> settingsOf(ConfigResource.Type type, String name) {
		ConfigResource resource = new ConfigResource(type, name);
		try {
			Map<ConfigResource, Config> configs = this.cluster.ask(
					"read the settings of " + type.name().toLowerCase(Locale.ROOT) + " " + name,
					(admin) -> admin.describeConfigs(List.of(resource)).all());
			return Objects.requireNonNull(configs.get(resource))
				.entries()
				.stream()
				.filter((entry) -> entry.value() != null)
				.collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
		}
		catch (OutageException ex) {
			throw ex;
		}
		catch (SluiceException ex) {
			return Map.of();
		}
	}

}
