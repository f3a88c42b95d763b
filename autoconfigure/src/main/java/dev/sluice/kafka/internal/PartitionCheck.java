package dev.sluice.kafka.internal;

import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.WriteContext;

/**
 * Makes sure that a destination which keeps partitions has those of its source.
 */
final class PartitionCheck {

	private final TopicAdmin topics;

	private final Map<String, Integer> counts = new ConcurrentHashMap<>();

	/**
	 * Checks the partitions that the source has now, before anything is read.
	 * @param topic the output, or empty if each row names its own
	 */
	PartitionCheck(ClusterConnection cluster, String topic, WriteContext context) {
		if (!(context.reader() instanceof KafkaReader<?> reader)) {
			throw new SluiceException("A destination with keepPartitions needs a source that is a topic, but source "
					+ context.sourceName() + " has no partitions to keep.");
		}
		this.topics = new TopicAdmin(cluster);
		// A dead-letter topic may have more partitions than its source.
		if (!topic.isEmpty() && !reader.isReplay()) {
			reader.group()
				.partitions()
				.stream()
				.max(Comparator.comparingInt(TopicPartition::partition))
				.ifPresent((last) -> check(topic, last.topic(), last.partition()));
		}
	}

	/** Throws unless the output has a partition with the number of the input's. */
	void check(String output, String input, int partition) {
		if (partition < this.counts.getOrDefault(output, 0)) {
			return;
		}
		int count = this.topics.awaitDescription(output, new DescribeTopicsOptions())
			.map((found) -> found.partitions().size())
			.orElse(0);
		if (partition >= count) {
			throw new SluiceException("Cannot keep partitions: topic " + input + " has at least " + (partition + 1)
					+ " partitions, but topic " + output + " has only " + count + ". Add partitions to " + output
					+ ", or do without keepPartitions.");
		}
		this.counts.put(output, count);
	}

}
