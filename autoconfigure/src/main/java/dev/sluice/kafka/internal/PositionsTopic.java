package dev.sluice.kafka.internal;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;

import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.kafka.AccessDeniedException;

/**
 * The compacted topic in which transactions store the positions of their sources. A
 * position is opaque text here.
 */
final class PositionsTopic {

	static final String NAME = "sluice-positions";

	/** The only partition in use, so that adding partitions moves no key. */
	private static final TopicPartition PARTITION = new TopicPartition(NAME, 0);

	// Only full segments are compacted, and a reader scans the whole partition.
	private static final Map<String, String> SETTINGS = Map.of(TopicConfig.CLEANUP_POLICY_CONFIG,
			TopicConfig.CLEANUP_POLICY_COMPACT, TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(8 << 20));

	private final ClusterConnection cluster;

	private PositionsTopic(ClusterConnection cluster) {
		this.cluster = cluster;
	}

	/**
	 * Creates the topic if it is missing, and checks the login's rights. That cannot be
	 * left to the first write, because a refused write aborts its transaction.
	 * @throws SluiceException if the topic cannot be used
	 */
	static PositionsTopic open(ClusterConnection cluster) {
		TopicAdmin topics = new TopicAdmin(cluster);
		DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
		TopicDescription found = topics.describe(NAME, options).orElse(null);
		if (found == null) {
			int brokers = cluster.ask("describe the cluster", (admin) -> admin.describeCluster().nodes()).size();
			topics.create(new NewTopic(NAME, 1, (short) Math.min(3, brokers)).configs(SETTINGS));
			found = topics.awaitDescription(NAME, options).orElseThrow(() -> cluster.missing(NAME, null));
			topics.awaitLeaders(NAME, 1);
		}
		Set<AclOperation> allowed = found.authorizedOperations();
		if (allowed == null || !allowed.containsAll(Set.of(AclOperation.READ, AclOperation.WRITE))) {
			throw new AccessDeniedException("The login needs Read and Write on topic " + NAME + ".", null);
		}
		return new PositionsTopic(cluster);
	}

	/** Finds the topic for reading, and does not create it. */
	static Optional<PositionsTopic> find(ClusterConnection cluster) {
		return new TopicAdmin(cluster).describe(NAME).map((found) -> new PositionsTopic(cluster));
	}

	ProducerRecord<byte[], byte[]> record(PositionFormat.Key key, @Nullable String position) {
		return new ProducerRecord<>(NAME, PARTITION.partition(), PositionFormat.key(key),
				(position != null) ? PositionFormat.value(position) : null);
	}

	/** Says whether someone has set the topic up so that positions expire. */
	boolean deletesOldRecords() {
		return String
			.valueOf(new TopicAdmin(this.cluster).settingsOf(ConfigResource.Type.TOPIC, NAME)
				.get(TopicConfig.CLEANUP_POLICY_CONFIG))
			.contains(TopicConfig.CLEANUP_POLICY_DELETE);
	}

	/** Sends records in the producer's open transaction, and waits for them. */
	static void write(KafkaProducer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records) {
		List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
		producer.flush();
		try {
			for (Future<RecordMetadata> each : sent) {
				each.get();
			}
		}
		catch (InterruptedException ex) {
			throw new InterruptException(ex);
		}
		catch (ExecutionException ex) {
			if (ex.getCause() instanceof TopicAuthorizationException || ex.getCause() instanceof TimeoutException) {
				// The next session finds out anew whether the topic can be used.
				throw new ConnectionLostException(
						"Cannot write to topic " + NAME + ": it was deleted, its leader does not answer, "
								+ "or the login has lost its rights to it. What was not committed will be read again.",
						ex);
			}
			throw new KafkaException(ex.getCause());
		}
	}

	/** Reads the latest committed position of each key that has one. */
	Map<PositionFormat.Key, Position> read(Collection<PositionFormat.Key> keys) {
		Map<ByteBuffer, PositionFormat.Key> wanted = new HashMap<>();
		keys.forEach((key) -> wanted.put(ByteBuffer.wrap(PositionFormat.key(key)), key));
		return read((key) -> wanted.get(ByteBuffer.wrap(key)));
	}

	/** Reads the latest committed positions of a group. */
	Map<PositionFormat.Key, Position> readGroup(String group) {
		return read((key) -> PositionFormat.keyInGroup(key, group));
	}

	private Map<PositionFormat.Key, Position> read(Function<byte[], PositionFormat.@Nullable Key> wanted) {
		// Any group's open transaction holds up a read_committed consumer. A first pass
		// finds out how far the second must read, which for a new group is not at all.
		long end = scan(IsolationLevel.READ_UNCOMMITTED, null, wanted).values()
			.stream()
			.mapToLong((record) -> record.origin().offset() + 1)
			.max()
			.orElse(0);
		Map<PositionFormat.Key, Position> positions = new HashMap<>();
		if (end > 0) {
			scan(IsolationLevel.READ_COMMITTED, end, wanted).forEach((key, record) -> {
				if (!record.isTombstone()) {
					positions.put(key, new Position(PositionFormat.position(key, record.value()),
							Instant.ofEpochMilli(record.timestamp())));
				}
			});
		}
		return positions;
	}

	private Map<PositionFormat.Key, Message<byte[]>> scan(IsolationLevel isolation, @Nullable Long upTo,
			Function<byte[], PositionFormat.@Nullable Key> wanted) {
		return this.cluster.call("read topic " + NAME, () -> {
			Map<PositionFormat.Key, Message<byte[]>> latest = new HashMap<>();
			try (TopicScan scan = new TopicScan(this.cluster, isolation, () -> false)) {
				long end = (upTo != null) ? upTo
						: scan.consumer().endOffsets(List.of(PARTITION)).getOrDefault(PARTITION, 0L);
				scan.read(PARTITION, 0, end, (record) -> {
					byte[] bytes = record.keyBytes();
					PositionFormat.Key key = (bytes != null) ? wanted.apply(bytes) : null;
					if (key != null) {
						latest.put(key, record);
					}
					return true;
				});
			}
			return latest;
		});
	}

	/**
	 * A stored position.
	 *
	 * @param text what the source stored
	 * @param written when
	 */
	record Position(String text, Instant written) {
	}

}
