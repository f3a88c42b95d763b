package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.internal.Interrupts;

/**
 * Writes dead letters on the source's cluster, inside the run's transaction if it has one
 * there. It creates no producer and no topic until there is a dead letter. The engine
 * calls it from one thread at a time.
 */
public final class DeadLetterWriter implements Writer<DeadLetter> {

	private static final int ROOM_FOR_HEADERS = 64 << 10;

	/**
	 * A record that compression fitted into its topic can be far above that topic's
	 * limit.
	 */
	private static final int SMALLEST_TOPIC_LIMIT = 8 << 20;

	/**
	 * The largest dead letter before compression. The producer allocates only what it
	 * needs.
	 */
	private static final int LARGEST_LETTER = 128 << 20;

	private final DeadLetterTopics names;

	private final Consumer<KafkaProducerBuilder<String, byte[]>> customizer;

	private final RunContext run;

	private final ClusterConnection source;

	private final @Nullable KafkaTransaction transaction;

	private final Map<String, Topic> topics = new HashMap<>();

	/** This writer's own senders, by whether they compress. */
	private final Map<Boolean, PlainSender> senders = new ConcurrentHashMap<>();

	private boolean closed;

	public DeadLetterWriter(DeadLetterTopics names, Consumer<KafkaProducerBuilder<String, byte[]>> customizer,
			WriteContext context) {
		this(names, customizer, context, ((KafkaReader<?>) Objects.requireNonNull(context.reader())).group().cluster());
	}

	private DeadLetterWriter(DeadLetterTopics names, Consumer<KafkaProducerBuilder<String, byte[]>> customizer,
			WriteContext context, ClusterConnection cluster) {
		this.names = names;
		this.customizer = customizer;
		this.run = context;
		this.source = cluster;
		this.transaction = KafkaTransaction.find(context, (other) -> other.clusterId().equals(cluster.clusterId()))
			.orElse(null);
	}

	/** Opens a writer on the cluster of the run's transaction, for any kind of source. */
	public static DeadLetterWriter inTransaction(String topic, WriteContext context) {
		KafkaTransaction transaction = KafkaTransaction.find(context, (cluster) -> true)
			.orElseThrow(() -> new SluiceException("Dead-letter topic " + topic
					+ " needs a destination with transactional(true) in the same network."));
		String group = Objects.requireNonNullElse(context.groupId(), context.sourceName());
		return new DeadLetterWriter(new DeadLetterTopics(Subscription.NONE, group, topic),
				ClientSettings.noCustomizer(), context, transaction.cluster);
	}

	@Override
	public Output encode(Message<DeadLetter> message) {
		DeadLetter letter = message.value();
		String name = this.names.of(letter.origin().topic());
		Topic topic = this.topics.computeIfAbsent(name, (key) -> open(name, letter.origin().topic()));
		ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(name,
				letter.origin().partition() % topic.partitions(), letter.key(), letter.value());
		HeaderLists.addTo(record.headers(), letter.headers());
		HeaderLists.addTo(record.headers(), DeadLetterHeaders.describe(letter, this.names.groupId()));
		long largest = Math.min(topic.limits().assumedMaxBytes(), ClientSettings.LARGE_REQUEST - ROOM_FOR_HEADERS);
		HeaderLists.addTo(record.headers(), DeadLetterHeaders.explain(letter, largest - TopicLimits.sizeOf(record)));
		long size = TopicLimits.sizeOf(record);
		// A transaction's producer cannot compress one record, so such a letter is
		// written outside it. A replay ignores the copy that a crash may then cause.
		boolean compress = size > largest;
		RecordSender sender = (this.transaction != null && !compress) ? this.transaction : sender(compress);
		return new OutgoingRecord(sender, record, size, topic.limits(), null, null);
	}

	private Topic open(String name, String sourceTopic) {
		TopicAdmin admin = new TopicAdmin(this.source);
		int partitions = admin.describe(name).orElseGet(() -> create(admin, name, sourceTopic)).partitions().size();
		// A record that was accepted with compression says nothing of the topic's limit.
		return new Topic(partitions, new TopicLimits(name, admin.settingsOf(ConfigResource.Type.TOPIC, name),
				Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd")));
	}

	private TopicDescription create(TopicAdmin admin, String name, String sourceTopic) {
		admin.create(this.names.topics().isEmpty() ? withBrokerDefaults(name) : like(admin, name, sourceTopic));
		TopicDescription created = admin.awaitDescription(name, new DescribeTopicsOptions())
			.orElseThrow(() -> this.source.missing(name, null));
		admin.awaitLeaders(name, created.partitions().size());
		return created;
	}

	private static NewTopic withBrokerDefaults(String name) {
		return new NewTopic(name, Optional.of(1), Optional.empty())
			.configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
					TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(SMALLEST_TOPIC_LIMIT)));
	}

	/** Describes a topic with the partitions and the durability of the source's. */
	private NewTopic like(TopicAdmin admin, String name, String sourceTopic) {
		TopicDescription like = admin.describe(sourceTopic).orElseThrow(() -> this.source.missing(sourceTopic, null));
		// A partition that is being reassigned lists its old and its new replicas.
		int replicas = like.partitions().stream().mapToInt((partition) -> partition.replicas().size()).min().orElse(1);
		Map<String, Object> inherited = admin.settingsOf(ConfigResource.Type.TOPIC, sourceTopic);
		long largest = Math.max(SMALLEST_TOPIC_LIMIT,
				ClientSettings.number(inherited, TopicConfig.MAX_MESSAGE_BYTES_CONFIG, 0) + ROOM_FOR_HEADERS);
		Map<String, String> settings = new HashMap<>();
		settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
		settings.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(Math.min(largest, Integer.MAX_VALUE)));
		Object minInSync = inherited.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
		if (minInSync != null) {
			settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, minInSync.toString());
		}
		return new NewTopic(name, like.partitions().size(), (short) replicas).configs(settings);
	}

	private synchronized PlainSender sender(boolean compress) {
		if (this.closed) {
			throw new SessionClosingException();
		}
		return this.senders.computeIfAbsent(compress, (key) -> {
			KafkaProducerBuilder<String, byte[]> builder = builder(compress);
			Map<String, Object> settings = builder.properties();
			return new PlainSender(ByteClients.producer(builder).client(),
					() -> PlainSender.buildReplacement(builder(compress)).client(), this.source, settings, this.run);
		});
	}

	private KafkaProducerBuilder<String, byte[]> builder(boolean compress) {
		return producerBuilder(this.source, this.customizer, compress);
	}

	static KafkaProducerBuilder<String, byte[]> producerBuilder(ClusterConnection source,
			Consumer<KafkaProducerBuilder<String, byte[]>> customizer, boolean compress) {
		Map<String, Object> settings = ClientSettings.connectionOf(source.settings());
		settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LARGEST_LETTER);
		settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, (long) LARGEST_LETTER);
		KafkaProducerBuilder<String, byte[]> builder = ClientSettings.producer(settings, source.connection().timeout(),
				customizer);
		if (compress) {
			builder.withProperty(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd");
		}
		return builder.withoutProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
	}

	@Override
	public void flush() {
		if (this.transaction != null) {
			this.transaction.flush();
		}
		this.senders.values().forEach(RecordSender::flush);
	}

	@Override
	public @Nullable Transaction transaction() {
		return this.transaction;
	}

	@Override
	public synchronized void close() {
		this.closed = true;
		for (PlainSender sender : this.senders.values()) {
			sender.stop();
			Interrupts.despiteInterrupt(() -> sender.producer().close(Duration.ZERO));
			sender.background.close();
		}
	}

	private record Topic(int partitions, TopicLimits limits) {
	}

}
