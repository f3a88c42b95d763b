package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteProducer;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * A destination's producer, from connecting to closing.
 *
 * @param <T> the type of the rows
 */
public final class KafkaWriter<T> implements Writer<T> {

	/** The default of the brokers' {@code transaction.max.timeout.ms}. */
	private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

	private final DestinationSettings<T> settings;

	private final WriteContext context;

	private final ClusterConnection cluster;

	private final BackgroundThread lookups;

	/** Gives a topic's limits, or null for a topic that an interceptor has chosen. */
	private final Function<String, @Nullable TopicLimitCheck> limits;

	private final @Nullable PartitionCheck partitions;

	private final RecordSender sender;

	private final CompressedSizeProbe probe;

	/** Whether the sender is this writer's own, and not another writer's transaction. */
	private final boolean ownsSender;

	/** Holds the producer and its plug-ins, which are replaced together. */
	private volatile RecordEncoder<T> encoder;

	private KafkaWriter(DestinationSettings<T> settings, AtomicReference<@Nullable TopicLimits> knownLimits,
			WriteContext context, ByteProducer<String, T> client, ClusterConnection cluster,
			@Nullable TransactionalIds ids, BackgroundThread lookups) {
		this.settings = settings;
		this.context = context;
		this.cluster = cluster;
		this.lookups = lookups;
		this.probe = new CompressedSizeProbe(cluster);
		if (settings.connection().pinnedClusterId() != null || settings.topicHeader() != null) {
			// Asking the producer about a topic could create it on the wrong cluster.
			cluster.identifyByAdmin();
		}
		if (settings.topicHeader() != null) {
			this.limits = new RoutedTopics(cluster, context, lookups, this::countPartitions)::limitsOf;
		}
		else {
			TopicLimitCheck check = new TopicLimitCheck(settings.topic(), cluster, knownLimits, context, lookups,
					() -> client.client().partitionsFor(settings.topic()).size());
			this.limits = (topic) -> topic.equals(settings.topic()) ? check : null;
			connect(client);
		}
		this.partitions = settings.keepPartitions() ? new PartitionCheck(cluster, settings.topic(), context) : null;
		this.encoder = new RecordEncoder<>(settings, context, client, cluster.clusterId());
		if (settings.transactional()) {
			Optional<KafkaTransaction> shared = KafkaTransaction.find(context, this::isSameLogin);
			KafkaTransaction transaction = shared
				.orElseGet(() -> new KafkaTransaction(client.client(), cluster, context, ids, lookups));
			transaction.limitBatchSize(settings.batchSize());
			this.sender = transaction;
			this.ownsSender = shared.isEmpty();
		}
		else {
			this.sender = new PlainSender(client.client(), this::replaceProducer, cluster, cluster.settings(), context);
			this.ownsSender = true;
		}
	}

	public static <T> KafkaWriter<T> open(DestinationSettings<T> settings,
			AtomicReference<@Nullable TopicLimits> knownLimits, WriteContext context) {
		// A stream commits often, and a killed one should not hold up readers for long.
		return open(settings, knownLimits, context,
				context.bounded() ? TRANSACTION_TIMEOUT : TRANSACTION_TIMEOUT.dividedBy(3));
	}

	private static <T> KafkaWriter<T> open(DestinationSettings<T> settings,
			AtomicReference<@Nullable TopicLimits> knownLimits, WriteContext context, Duration transactionTimeout) {
		KafkaProducerBuilder<String, T> builder = builder(settings);
		boolean ownTimeout = settings.transactional()
				&& !builder.properties().containsKey(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG);
		if (ownTimeout) {
			builder.withProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, ClientSettings.millis(transactionTimeout));
		}
		TransactionalIds ids = null;
		if (settings.transactional() && !builder.properties().containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
			ids = new TransactionalIds(settings.transactionalIdPrefix(), context);
			builder.withProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG, ids.id());
		}
		else if (settings.transactional() && context.reader() instanceof KafkaReader<?> reader
				&& (reader.isDetached() || reader.isReplay())) {
			// The id that the user has set belongs to the stream, which this would fence.
			builder.withProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG,
					builder.properties().get(ProducerConfig.TRANSACTIONAL_ID_CONFIG) + "-repair");
		}
		ClusterConnection cluster = clusterOf(settings, builder);
		if (settings.transactional()) {
			// Dead letters and other destinations may join. Each row is checked against
			// its own limit.
			builder.withProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, (int) Math.max(ClientSettings.LARGE_REQUEST,
					ClientSettings.number(builder.properties(), ProducerConfig.MAX_REQUEST_SIZE_CONFIG, 0)));
		}
		BackgroundThread lookups = new BackgroundThread(context.threads("admin"));
		ByteProducer<String, T> client = null;
		try {
			client = ByteClients.producer(builder);
			return new KafkaWriter<>(settings, knownLimits, context, client, cluster, ids, lookups);
		}
		catch (RuntimeException ex) {
			if (client != null) {
				close(client, cluster, lookups);
			}
			// Kafka has no exception type for a broker whose own maximum is lower.
			if (ownTimeout && transactionTimeout.toSeconds() > 10
					&& String.valueOf(ex.getMessage()).contains("transaction timeout is larger")) {
				return open(settings, knownLimits, context, transactionTimeout.dividedBy(3));
			}
			throw cluster.explain(
					(settings.topicHeader() != null) ? "write to Kafka" : "write to topic " + settings.topic(), ex);
		}
	}

	private static ClusterConnection clusterOf(DestinationSettings<?> settings, KafkaProducerBuilder<?, ?> builder) {
		return new ClusterConnection(settings.connection(), ByteClients.settingsWithLogin(builder),
				ProducerConfig.MAX_BLOCK_MS_CONFIG);
	}

	/** Connects with a destination's settings to ask its cluster, and writes nothing. */
	static <T, R> R inspect(DestinationSettings<T> settings, Function<ClusterConnection, R> question) {
		KafkaProducerBuilder<String, T> builder = builder(settings.withTransactional(false));
		ClusterConnection cluster = clusterOf(settings, builder);
		try {
			// The producer owns the plug-ins through which the other clients log in.
			ByteProducer<String, T> client = ByteClients.producer(builder);
			try {
				cluster.identifyByAdmin();
				return question.apply(cluster);
			}
			finally {
				cluster.closeWith(() -> client.close(Duration.ZERO));
			}
		}
		catch (KafkaException ex) {
			throw cluster.explain("ask the cluster of topic " + settings.topic(), ex);
		}
	}

	/**
	 * Gives a view of the positions that transactions keep for a source that is no topic.
	 */
	public static @Nullable StoredPositions storedPositions(DestinationSettings<?> settings, Reader<?, ?> source) {
		String group = source.groupId();
		if (!settings.transactional() || group == null || source instanceof KafkaReader) {
			return null;
		}
		return new StoredPositions(0,
				(partitions) -> inspect(settings,
						(cluster) -> PositionsTopic.find(cluster)
							.map((topic) -> TopicPositionStore.read(topic, group, partitions))
							.orElse(Map.of())));
	}

	private static <T> KafkaProducerBuilder<String, T> builder(DestinationSettings<T> settings) {
		KafkaProducerBuilder<String, T> builder = ClientSettings.producer(settings.connection().config(),
				settings.connection().timeout(), settings.producerCustomizer());
		return settings.transactional() ? builder : builder.withoutProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
	}

	private KafkaProducer<byte[], byte[]> replaceProducer() {
		ByteProducer<String, T> client = PlainSender.buildReplacement(builder(this.settings));
		this.encoder = new RecordEncoder<>(this.settings, this.context, client, this.cluster.clusterId());
		return client.client();
	}

	private int countPartitions(String topic) {
		return this.encoder.client().client().partitionsFor(topic).size();
	}

	private void connect(ByteProducer<String, T> client) {
		try {
			client.client().partitionsFor(this.settings.topic());
		}
		catch (TimeoutException ex) {
			throw Failures.isCausedBy(ex, UnknownTopicOrPartitionException.class)
					? this.cluster.missing(this.settings.topic(), ex) : ex;
		}
		this.cluster.identify(client.clusterId());
	}

	private boolean isSameLogin(ClusterConnection other) {
		return other.clusterId().equals(this.cluster.clusterId()) && loginOf(other).equals(loginOf(this.cluster));
	}

	private static Map<String, Object> loginOf(ClusterConnection cluster) {
		Map<String, Object> login = new HashMap<>(cluster.settings());
		// SASL handler instances are passed under a key of Sluice's own, whose values are
		// never equal.
		login.keySet()
			.removeIf((name) -> name.contains(".sluice.") || !name.matches("(security|sasl|ssl)\\..*|.*\\.SslBundle"));
		return login;
	}

	@Override
	public @Nullable Output encode(Message<T> message) {
		return encode(message, message);
	}

	@Override
	public @Nullable Output encode(Message<T> message, Message<?> read) {
		RecordEncoder<T> current = this.encoder;
		ProducerRecord<byte[], byte[]> record;
		try {
			record = current.encode(message, read);
		}
		catch (RuntimeException ex) {
			// A producer that is closed after a refusal closes its serializers with it.
			if (this.sender instanceof PlainSender plain && plain.isHalted()) {
				plain.resumeNow();
			}
			if (current.equals(this.encoder)) {
				throw ex;
			}
			return encode(message, read);
		}
		if (record == null) {
			return null;
		}
		long size = TopicLimits.sizeOf(record);
		TopicLimitCheck check = this.limits.apply(record.topic());
		if (this.partitions != null && record.partition() != null) {
			try {
				this.partitions.check(record.topic(), message.origin().topic(), record.partition());
			}
			catch (SluiceException ex) {
				// The other partitions' rows pass, which must not make this a bad record.
				return (ack) -> ack.failed(ex);
			}
		}
		TopicLimits passed = (check != null) ? check.check(record, size) : null;
		if (this.settings.transactional() && passed != null && passed.mayRefuseCompressed(size)) {
			this.probe.check(record);
		}
		return new OutgoingRecord(this.sender, record, size, passed, read.origin(), current.client().interceptor());
	}

	@Override
	public boolean concurrent() {
		return this.encoder.isConcurrent();
	}

	@Override
	public void flush() {
		this.sender.flush();
	}

	@Override
	public void caughtUp() {
		flush();
	}

	@Override
	public @Nullable Transaction transaction() {
		return (this.sender instanceof Transaction transaction) ? transaction : null;
	}

	@Override
	public void close() {
		if (this.sender instanceof PlainSender plain) {
			plain.stop();
		}
		try {
			this.probe.close();
			close(this.encoder.client(), this.cluster, this.lookups);
		}
		finally {
			if (this.ownsSender) {
				this.sender.background.close();
			}
		}
	}

	private static void close(ByteProducer<?, ?> client, ClusterConnection cluster, BackgroundThread lookups) {
		try {
			// What is still unacknowledged is uncommitted too, and will be read again.
			cluster.closeWith(() -> client.close(Duration.ZERO));
		}
		finally {
			lookups.close();
		}
	}

}
