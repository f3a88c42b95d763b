package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteProducer;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * A destination's producer, from connecting to closing.
 *
 * @param <T> the type of the rows
 */
public final class KafkaWriter<T> implements Writer<T> {

	/** The most that brokers allow by default. */
	private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

	private final ByteProducer<String, T> client;

	private final ClusterConnection cluster;

	private final RecordEncoder<T> encoder;

	private final TopicLimitCheck limits;

	private final RecordSender sender;

	private KafkaWriter(DestinationSettings<T> spec, AtomicReference<@Nullable TopicLimits> knownLimits,
			WriteContext context, ByteProducer<String, T> client, ClusterConnection cluster,
			@Nullable TransactionalIds ids) {
		this.client = client;
		this.cluster = cluster;
		checkPin(spec);
		this.limits = new TopicLimitCheck(spec, knownLimits, cluster, context.runName(),
				() -> client.client().partitionsFor(spec.topic()));
		connect(spec);
		this.encoder = new RecordEncoder<>(spec, context, client, cluster.clusterId());
		if (spec.transactional()) {
			KafkaTransaction transaction = KafkaTransaction.find(context, this::isSameLogin)
				.orElseGet(() -> new KafkaTransaction(client.client(), cluster, context, ids));
			transaction.bound(spec.batchSize());
			this.sender = transaction;
		}
		else {
			this.sender = new RecordSender(client.client(), cluster, context.runName());
		}
	}

	public static <T> KafkaWriter<T> open(DestinationSettings<T> spec,
			AtomicReference<@Nullable TopicLimits> knownLimits, WriteContext context) {
		// A stream commits often, and a killed one should not hold up readers for long.
		return open(spec, knownLimits, context,
				context.bounded() ? TRANSACTION_TIMEOUT : TRANSACTION_TIMEOUT.dividedBy(3));
	}

	private static <T> KafkaWriter<T> open(DestinationSettings<T> spec,
			AtomicReference<@Nullable TopicLimits> knownLimits, WriteContext context, Duration transactionTimeout) {
		KafkaProducerBuilder<String, T> builder = ClientSettings.producer(spec.connection().config(),
				spec.connection().timeout(), spec.producerCustomizer());
		boolean ownTimeout = spec.transactional()
				&& !builder.properties().containsKey(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG);
		if (ownTimeout) {
			builder.withProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, ClientSettings.millis(transactionTimeout));
		}
		TransactionalIds ids = null;
		if (!spec.transactional()) {
			builder.withoutProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
		}
		else if (!builder.properties().containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
			ids = new TransactionalIds(spec.transactionalIdPrefix(), membership(context));
			builder.withProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG, ids.idOf(context.transactions().size()));
		}
		ClusterConnection cluster = new ClusterConnection(spec.connection(), ByteClients.settingsWithLogin(builder),
				ProducerConfig.MAX_BLOCK_MS_CONFIG);
		if (spec.transactional()) {
			// Dead letters and other destinations may join. Each row is checked against
			// its own limit.
			builder.withProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, (int) Math.max(ClientSettings.LARGE_REQUEST,
					ClientSettings.number(builder.properties(), ProducerConfig.MAX_REQUEST_SIZE_CONFIG, 0)));
		}
		ByteProducer<String, T> client = null;
		try {
			client = ByteClients.producer(builder);
			return new KafkaWriter<>(spec, knownLimits, context, client, cluster, ids);
		}
		catch (RuntimeException ex) {
			if (client != null) {
				close(client, cluster);
			}
			// Kafka has no exception type for a broker whose own maximum is lower.
			if (ownTimeout && transactionTimeout.toSeconds() > 10
					&& String.valueOf(ex.getMessage()).contains("transaction timeout is larger")) {
				return open(spec, knownLimits, context, transactionTimeout.dividedBy(3));
			}
			throw cluster.explain("write to topic " + spec.topic(), ex);
		}
	}

	static @Nullable GroupMember membership(WriteContext context) {
		return (context.group() instanceof GroupMember membership) ? membership : null;
	}

	private void checkPin(DestinationSettings<T> spec) {
		if (spec.connection().pinnedClusterId() != null) {
			// Asking the producer about the topic could create it on the wrong cluster.
			String id = this.cluster.ask("ask for the cluster's id", (admin) -> admin.describeCluster().clusterId());
			this.cluster.identify(() -> CompletableFuture.completedFuture(id));
		}
	}

	private void connect(DestinationSettings<T> spec) {
		try {
			this.client.client().partitionsFor(spec.topic());
		}
		catch (TimeoutException ex) {
			throw ClusterConnection.isCausedBy(ex, UnknownTopicOrPartitionException.class)
					? this.cluster.missing(spec.topic(), ex) : ex;
		}
		this.cluster.identify(this.client.clusterId());
	}

	private boolean isSameLogin(ClusterConnection other) {
		return other.clusterId().equals(this.cluster.clusterId()) && loginOf(other).equals(loginOf(this.cluster));
	}

	private static Map<String, Object> loginOf(ClusterConnection cluster) {
		Map<String, Object> login = new HashMap<>(cluster.settings());
		// Handler instances travel under a key of Sluice's own, in a holder that is never
		// equal.
		login.keySet()
			.removeIf((name) -> name.contains(".sluice.") || !name.matches("(security|sasl|ssl)\\..*|.*\\.SslBundle"));
		return login;
	}

	@Override
	public @Nullable Output prepare(Message<T> message) {
		return prepare(message, message);
	}

	@Override
	public @Nullable Output prepare(Message<T> message, Message<?> read) {
		ProducerRecord<byte[], byte[]> record = this.encoder.encode(message, read);
		if (record == null) {
			return null;
		}
		if (this.limits.fits(record)) {
			return (ack) -> this.sender.send(record, ack, this.client.interceptor());
		}
		return (ack) -> this.sender.sendAlone(record, ack, this.client.interceptor());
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
		this.sender.close();
		close(this.client, this.cluster);
	}

	private static void close(ByteProducer<?, ?> client, ClusterConnection cluster) {
		// What is still unacknowledged is uncommitted too, and will be read again.
		cluster.closeWith(() -> client.close(Duration.ZERO));
	}

}
