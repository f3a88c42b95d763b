package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.Map;

import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.internal.TopicOffset;

/**
 * A topic's offsets as the engine's positions. A position also names the cluster and the
 * topic's id, because an offset means nothing in another log.
 */
final class KafkaPositions {

	private KafkaPositions() {
	}

	static Position of(GroupMember group, Partition partition, long offset) {
		return new Position(TopicOffset.KIND, TopicOffset.VERSION,
				new TopicOffset(offset, group.clusterId(), group.topicId(partition.name())).fields());
	}

	static Map<TopicPartition, Long> toOffsets(Map<Partition, Position> positions) {
		Map<TopicPartition, Long> offsets = new HashMap<>();
		positions.forEach((partition, position) -> offsets.put(new TopicPartition(partition.name(), partition.number()),
				TopicOffset.of(position.require(TopicOffset.KIND, TopicOffset.VERSION)::field).offset()));
		return offsets;
	}

}
