package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Writes dead letters on the source's cluster, inside the run's transaction if it has one
 * there. It makes no producer and no topic until there is a letter. The engine calls it
 * from one thread at a time.
 */
public final class DeadLetterWriter implements Writer<DeadLetter> {

	private static final int ROOM_FOR_HEADERS = 64 << 10;

	private final DeadLetterTopics topics;

	private final Consumer<KafkaProducerBuilder<String, byte[]>> producerContext;

	private final String runName;

	private final ClusterConnection source;

	private final @Nullable KafkaTransaction transaction;

	private final Map<String, Integer> partitionCounts = new HashMap<>();

	private volatile @Nullable RecordSender sender;

	public DeadLetterWriter(DeadLetterTopics topics, Consumer<KafkaProducerBuilder<String, byte[]>> producerContext,
			WriteContext context) {
		this.topics = topics;
		this.producerContext = producerContext;
		this.runName = context.runName();
		ClusterConnection cluster = Objects.requireNonNull(KafkaWriter.membership(context)).cluster();
		this.source = cluster;
		this.transaction = KafkaTransaction.find(context, (other) -> other.clusterId().equals(cluster.clusterId()))
			.orElse(null);
		this.sender = this.transaction;
	}

	@Override
	public Output prepare(Message<DeadLetter> message) {
		DeadLetter letter = message.value();
		String topic = this.topics.of(letter.origin().topic());
		int partitions = this.partitionCounts.computeIfAbsent(topic, (name) -> ensure(name, letter.origin().topic()));
		ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, letter.origin().partition() % partitions,
				letter.key(), letter.value());
		HeaderLists.addTo(record.headers(), letter.headers());
		HeaderLists.addTo(record.headers(), DeadLetterHeaders.describe(letter, this.topics.groupId()));
		RecordSender through = sender();
		return (ack) -> through.send(record, ack, null);
	}

	/**
	 * Creates the topic like the source's if it is missing, and counts its partitions.
	 */
	private int ensure(String topic, String like) {
		try {
			return partitionsOf(topic);
		}
		catch (SluiceException ex) {
			if (!ClusterConnection.isCausedBy(ex, UnknownTopicOrPartitionException.class)) {
				throw ex;
			}
		}
		int partitions = partitionsOf(like);
		long largest = ClientSettings.number(TopicLimits.settingsOf(like, this.source),
				TopicConfig.MAX_MESSAGE_BYTES_CONFIG, 1 << 20);
		NewTopic created = new NewTopic(topic, Optional.of(partitions), Optional.empty())
			.configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
					TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
					String.valueOf(Math.min(largest + ROOM_FOR_HEADERS, Integer.MAX_VALUE))));
		try {
			this.source.ask("create topic " + topic, (admin) -> admin.createTopics(List.of(created)).all());
		}
		catch (SluiceException ex) {
			if (!ClusterConnection.isCausedBy(ex, TopicExistsException.class)) {
				throw ex;
			}
		}
		List<PartitionInfo> made = this.source.call("write to topic " + topic,
				() -> sender().producer.partitionsFor(topic));
		this.source.awaitLeaders(() -> made);
		return made.size();
	}

	private int partitionsOf(String topic) {
		Map<String, TopicDescription> found = this.source.ask("describe topic " + topic,
				(admin) -> admin.describeTopics(List.of(topic)).allTopicNames());
		return Objects.requireNonNull(found.get(topic)).partitions().size();
	}

	private RecordSender sender() {
		RecordSender current = this.sender;
		if (current == null) {
			Map<String, Object> settings = ClientSettings.connectionOf(this.source.settings());

			settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, ClientSettings.LARGE_REQUEST);
			KafkaProducerBuilder<String, byte[]> builder = ClientSettings.producer(settings,
					this.source.connection().timeout(), this.producerContext);
			builder.withoutProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
			current = new RecordSender(ByteClients.producer(builder).client(), this.source, this.runName);
			this.sender = current;
		}
		return current;
	}

	@Override
	public void flush() {
		RecordSender current = this.sender;
		if (current != null) {
			current.flush();
		}
	}

	@Override
	public @Nullable Transaction transaction() {
		return this.transaction;
	}

	@Override
	public void close() {
		RecordSender own = this.sender;
		if (own != null && this.transaction == null) {
			own.close();
			own.producer.close(Duration.ZERO);
		}
	}

}
