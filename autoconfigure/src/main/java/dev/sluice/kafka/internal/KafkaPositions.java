package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.Map;

import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;

/**
 * A topic's offsets as the engine's positions. A position also names the cluster and the
 * topic's id, because an offset means nothing in another log.
 */
final class KafkaPositions {

	private static final String KIND = "kafka";

	private static final int VERSION = 1;

	private static final String OFFSET = "offset";

	private KafkaPositions() {
	}

	static Position of(GroupMember group, Partition partition, long offset) {
		return new Position(KIND, VERSION, Map.of(OFFSET, String.valueOf(offset), "cluster-id", group.clusterId(), "topic-id", group.topicId(partition.name())));
	}

	static Map<TopicPartition, Long> toOffsets(Map<Partition, Position> positions) {
		Map<TopicPartition, Long> offsets = new HashMap<>();
		positions.forEach((partition, position) -> offsets.put(new TopicPartition(partition.name(), partition.number()),
				Long.valueOf(position.require(KIND, VERSION).field(OFFSET))));
		return offsets;
	}

}
