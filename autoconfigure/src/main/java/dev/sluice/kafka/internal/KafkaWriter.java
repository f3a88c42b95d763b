package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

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

	private final Brokers brokers;

	private final RecordEncoder<T> encoder;

	private final LimitCheck limits;

	private final Outlet outlet;

	private KafkaWriter(DestinationSpec<T> spec, WriteContext context, ByteProducer<String, T> client, Brokers brokers,
			@Nullable TransactionalIds ids) {
		this.client = client;
		this.brokers = brokers;
		checkPin(spec);
		this.limits = new LimitCheck(spec, brokers, context.runName(),
				() -> client.client().partitionsFor(spec.topic()));
		connect(spec);
		this.encoder = new RecordEncoder<>(spec, client, brokers.clusterId());
		if (spec.transactional()) {
			KafkaTransaction transaction = KafkaTransaction.find(context, this::isSameLogin)
				.orElseGet(() -> new KafkaTransaction(client.client(), brokers, context, ids));
			transaction.bound(spec.batchSize());
			this.outlet = transaction;
		}
		else {
			this.outlet = new Outlet(client.client(), brokers, context.runName());
		}
	}

	public static <T> KafkaWriter<T> open(DestinationSpec<T> spec, WriteContext context) {
		// A stream commits often, and a killed one should not hold up readers for long.
		return open(spec, context, context.bounded() ? TRANSACTION_TIMEOUT : TRANSACTION_TIMEOUT.dividedBy(3));
	}

	private static <T> KafkaWriter<T> open(DestinationSpec<T> spec, WriteContext context, Duration transactionTimeout) {
		KafkaProducerBuilder<String, T> builder = ClientSettings.producer(spec.endpoint().config(),
				spec.endpoint().timeout(), spec.context());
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
		Brokers brokers = new Brokers(spec.endpoint(), ByteClients.settingsWithLogin(builder),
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
			return new KafkaWriter<>(spec, context, client, brokers, ids);
		}
		catch (RuntimeException ex) {
			if (client != null) {
				close(client, brokers);
			}
			// Kafka has no exception type for a broker whose own maximum is lower.
			if (ownTimeout && transactionTimeout.toSeconds() > 10
					&& String.valueOf(ex.getMessage()).contains("transaction timeout is larger")) {
				return open(spec, context, transactionTimeout.dividedBy(3));
			}
			throw brokers.explain("write to topic " + spec.topic(), ex);
		}
	}

	static @Nullable Membership membership(WriteContext context) {
		return (context.group() instanceof Membership membership) ? membership : null;
	}

	private void checkPin(DestinationSpec<T> spec) {
		if (spec.endpoint().pinnedClusterId() != null) {
			// Asking the producer about the topic could create it on the wrong cluster.
			String id = this.brokers.ask("ask for the cluster's id", (admin) -> admin.describeCluster().clusterId());
			this.brokers.identify(() -> CompletableFuture.completedFuture(id));
		}
	}

	private void connect(DestinationSpec<T> spec) {
		try {
			this.client.client().partitionsFor(spec.topic());
		}
		catch (TimeoutException ex) {
			throw Brokers.isCausedBy(ex, UnknownTopicOrPartitionException.class)
					? this.brokers.missing(spec.topic(), ex) : ex;
		}
		this.brokers.identify(this.client.clusterId());
	}

	private boolean isSameLogin(Brokers other) {
		return other.clusterId().equals(this.brokers.clusterId()) && loginOf(other).equals(loginOf(this.brokers));
	}

	private static Map<String, Object> loginOf(Brokers brokers) {
		Map<String, Object> login = new HashMap<>(brokers.settings());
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
			return (ack) -> this.outlet.send(record, ack, this.client.interceptor());
		}
		return (ack) -> this.outlet.sendAlone(record, ack, this.client.interceptor());
	}

	@Override
	public boolean concurrent() {
		return this.encoder.isConcurrent();
	}

	@Override
	public void flush() {
		this.outlet.flush();
	}

	@Override
	public void caughtUp() {
		flush();
	}

	@Override
	public @Nullable Transaction transaction() {
		return (this.outlet instanceof Transaction transaction) ? transaction : null;
	}

	@Override
	public void close() {
		this.outlet.close();
		close(this.client, this.brokers);
	}

	private static void close(ByteProducer<?, ?> client, Brokers brokers) {
		// What is still unacknowledged is uncommitted too, and will be read again.
		brokers.closeWith(() -> client.close(Duration.ZERO));
	}

}
