package dev.sluice.kafka.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.kafka.AccessDeniedException;

/**
 * Keeps the positions of a source that is not Kafka in the positions topic. No consumer
 * group fences an earlier run of such a source. Instead all its runs have one
 * transactional id, so the producer has fenced the earlier run and aborted its
 * transaction before a position is loaded.
 */
final class TopicPositionStore implements TransactionPositions {

	private final KafkaProducer<byte[], byte[]> producer;

	private final ClusterConnection cluster;

	private final String group;

	private final boolean usersOwnId;

	private @Nullable PositionsTopic topic;

	/** What the next commit writes. An empty value deletes a position. */
	private final Map<Partition, Optional<Position>> moved = new HashMap<>();

	TopicPositionStore(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, String group,
			boolean usersOwnId) {
		this.producer = producer;
		this.cluster = cluster;
		this.group = group;
		this.usersOwnId = usersOwnId;
	}

	@Override
	public Map<Partition, Position> load(Set<Partition> partitions) {
		Map<Partition, Position> positions = read(topic(), this.group, partitions);
		for (Partition partition : partitions) {
			positions.compute(partition,
					(key, stored) -> this.moved.getOrDefault(key, Optional.ofNullable(stored)).orElse(null));
		}
		return positions;
	}

	@Override
	public void revise(Revision revision) {
		topic().readGroup(this.group)
			.forEach((key, stored) -> Position.tryFromJson(stored.text()).ifPresent((position) -> {
				Partition partition = new Partition(key.source(), Integer.parseInt(key.split()));
				Position revised = revision.apply(partition, position);
				this.moved.remove(partition);
				if (!position.equals(revised)) {
					this.moved.put(partition, Optional.ofNullable(revised));
				}
			}));
	}

	static Map<Partition, Position> read(PositionsTopic topic, String group, Set<Partition> partitions) {
		Map<PositionFormat.Key, Partition> keys = partitions.stream()
			.collect(Collectors.toMap((partition) -> keyOf(group, partition), Function.identity()));
		Map<Partition, Position> positions = new HashMap<>();
		topic.read(keys.keySet()).forEach((key, stored) -> positions.put(keys.get(key), parse(key, stored.text())));
		return positions;
	}

	private static Position parse(PositionFormat.Key key, String text) {
		return Position.tryFromJson(text)
			.orElseThrow(() -> PositionFormat.unreadable(key, "belongs to another kind of source"));
	}

	// The topic is opened on first use, because a database may hold the positions
	// instead.
	private PositionsTopic topic() {
		if (this.topic == null) {
			this.topic = open();
		}
		return this.topic;
	}

	private PositionsTopic open() {
		String refusal = "Cannot keep the positions of group " + this.group + " in topic " + PositionsTopic.NAME
				+ ", so nothing was read. ";
		if (this.usersOwnId) {
			throw new SluiceException(refusal + "Two runs with different transactional ids could both commit the same "
					+ "records. Remove the destination's transactional.id, and set transactionalIdPrefix(..) if an ACL needs it.");
		}
		PositionsTopic opened;
		try {
			opened = PositionsTopic.open(this.cluster);
		}
		catch (AccessDeniedException ex) {
			throw new AccessDeniedException(refusal
					+ "The destination's login needs Read and Write on that topic, and Create if it is missing.", ex);
		}
		if (opened.deletesOldRecords()) {
			throw new SluiceException(refusal + "The topic deletes old records. Set its cleanup.policy to compact.");
		}
		return opened;
	}

	@Override
	public void store(Map<Partition, Position> positions) {
		positions.forEach((partition, position) -> this.moved.put(partition, Optional.of(position)));
	}

	@Override
	public void send(boolean hasRows, Runnable begin) {
		if (!this.moved.isEmpty()) {
			List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
			this.moved.forEach((partition, position) -> records
				.add(topic().record(keyOf(this.group, partition), position.map(Position::toJson).orElse(null))));
			this.moved.clear();
			begin.run();
			PositionsTopic.write(this.producer, records);
		}
	}

	private static PositionFormat.Key keyOf(String group, Partition partition) {
		return new PositionFormat.Key(group, partition.name(), String.valueOf(partition.number()));
	}

}
