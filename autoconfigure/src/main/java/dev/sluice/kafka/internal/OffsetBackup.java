package dev.sluice.kafka.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.kafka.AccessDeniedException;

/**
 * Keeps a copy of a group's offsets in the positions topic, as {@code offset@topicId},
 * for when the broker has expired them. The broker leaves no trace of why a group is
 * gone. But no offset expires before {@code offsets.retention.minutes} have passed, so a
 * younger copy means that the group was deleted on purpose, and that copy is ignored.
 */
final class OffsetBackup {

	private static final Logger logger = LoggerFactory.getLogger(OffsetBackup.class);

	private static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

	private static final Pattern POSITION = Pattern.compile("(\\d{1,18})@(.+)");

	private final ClusterConnection cluster;

	private final GroupMember group;

	private final CompletableFuture<Optional<PositionsTopic>> topic;

	OffsetBackup(ClusterConnection cluster, GroupMember group, Producer<?, ?> producer, BackgroundThread background) {
		this.cluster = cluster;
		this.group = group;
		this.topic = background.submit(() -> open(cluster, group.id(), producer));
	}

	/** Opens the copies for a dry run, which only reads them. */
	OffsetBackup(GroupMember group) {
		this.cluster = group.cluster();
		this.group = group;
		this.topic = CompletableFuture.completedFuture(find(this.cluster));
	}

	private static Optional<PositionsTopic> find(ClusterConnection cluster) {
		try {
			return PositionsTopic.find(cluster);
		}
		catch (AccessDeniedException ex) {
			return Optional.empty();
		}
	}

	private static Optional<PositionsTopic> open(ClusterConnection cluster, String groupId, Producer<?, ?> producer) {
		try {
			PositionsTopic opened = PositionsTopic.open(cluster);
			// This loads the metadata now, so that the first commit need not wait for it.
			cluster.call("write to topic " + PositionsTopic.NAME, () -> producer.partitionsFor(PositionsTopic.NAME));
			return Optional.of(opened);
		}
		catch (ConnectionLostException | SessionClosingException ex) {
			throw ex;
		}
		catch (SluiceException ex) {
			if (!Thread.currentThread().isInterrupted()) {
				logger.info(
						"Group {} starts afresh if its offsets expire, because they cannot be copied to topic {}. {}",
						groupId, PositionsTopic.NAME, ex.getMessage());
			}
			return Optional.empty();
		}
	}

	private Optional<PositionsTopic> topic() {
		try {
			return this.topic.join();
		}
		catch (CompletionException ex) {
			throw this.cluster.explain("open topic " + PositionsTopic.NAME, ex);
		}
	}

	boolean isAvailable() {
		return topic().isPresent();
	}

	/** Returns the records that store offsets, or none if the topic cannot be used. */
	List<ProducerRecord<byte[], byte[]>> records(Map<TopicPartition, Long> offsets) {
		List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
		topic().ifPresent((positions) -> offsets.forEach((partition, offset) -> records
			.add(positions.record(keyOf(partition), offset + "@" + this.group.topicId(partition.topic())))));
		return records;
	}

	/**
	 * Returns the copies of offsets that have expired.
	 * @param partitions partitions for which the group has no offset
	 * @param beginning gives the offset for a partition whose topic was recreated since
	 */
	Map<TopicPartition, Long> expiredOffsets(List<TopicPartition> partitions,
			Function<TopicPartition, Long> beginning) {
		Map<PositionFormat.Key, PositionsTopic.Position> stored = topic()
			.map((positions) -> positions.read(partitions.stream().map(this::keyOf).toList()))
			.orElse(Map.of());
		Map<TopicPartition, Long> offsets = new HashMap<>();
		if (stored.isEmpty()) {
			return offsets;
		}
		Instant expiry = Instant.now().minus(retention());
		for (TopicPartition partition : partitions) {
			PositionsTopic.Position position = stored.get(keyOf(partition));
			if (position != null) {
				Matcher parts = POSITION.matcher(position.text());
				if (!parts.matches()) {
					throw PositionFormat.unreadable(keyOf(partition), "is not a Kafka offset");
				}
				if (this.group.topicIds().isOutdated(partition.topic(), parts.group(2))) {
					// The offsets went with the old topic, so auto.offset.reset, which
					// is for new groups, does not apply.
					logger.warn("The topic of {} was recreated since group {} last read it. Going on at its beginning.",
							partition, this.group.id());
					offsets.put(partition, beginning.apply(partition));
				}
				else if (!position.written().isAfter(expiry)) {
					offsets.put(partition, Long.valueOf(parts.group(1)));
				}
			}
		}
		if (offsets.isEmpty()) {
			logger.info("Group {} starts afresh in {}: its offsets were deleted before they could expire",
					this.group.id(), partitions);
		}
		else {
			logger.info("Group {} has lost its offsets. By their copies in topic {}, it goes on at {}", this.group.id(),
					PositionsTopic.NAME, offsets);
		}
		return offsets;
	}

	private Duration retention() {
		Node broker = this.cluster.ask("describe the cluster", (admin) -> admin.describeCluster().nodes())
			.iterator()
			.next();
		return Duration.ofMinutes(ClientSettings.number(
				new TopicAdmin(this.cluster).settingsOf(ConfigResource.Type.BROKER, broker.idString()),
				"offsets.retention.minutes", DEFAULT_RETENTION.toMinutes()));
	}

	private PositionFormat.Key keyOf(TopicPartition partition) {
		return new PositionFormat.Key(this.group.id(), partition.topic(), String.valueOf(partition.partition()));
	}

}
