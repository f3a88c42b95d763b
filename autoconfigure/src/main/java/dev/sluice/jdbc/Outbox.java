package dev.sluice.jdbc;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import javax.sql.DataSource;

import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Header;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.internal.RecordKeys;
import dev.sluice.internal.Require;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.serde.JsonFormat;
import dev.sluice.serde.JsonMapping;

/**
 * Publishes what a database transaction wrote. {@link #add} stores a record in the
 * caller's transaction, and the {@link #relay(Map) relay} sends each committed record to
 * Kafka exactly once, in order per key. Thread-safe.
 */
public final class Outbox {

	/** Bounds how long a killed relay holds up consumers if no other takes over. */
	private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(1);

	private final OutboxTable table;

	private final CallerTransaction transaction;

	private final @Nullable JsonMapping mapping;

	private final OutboxSource.Timing timing;

	private final CommitSignal commits = new CommitSignal();

	private Outbox(Builder builder) {
		this.table = OutboxTable.open(builder.dataSource, builder.table, builder.initializeSchema);
		this.transaction = new CallerTransaction(builder.dataSource);
		this.mapping = builder.mapping;
		this.timing = new OutboxSource.Timing(builder.pollInterval, builder.takeoverTimeout);
	}

	public static Builder builder(DataSource dataSource) {
		return new Builder(dataSource);
	}

	/**
	 * Adds a record, which is published if the caller's transaction commits.
	 * @param topic its topic
	 * @param key bytes are written as they are; text, numbers, UUIDs and enums as UTF-8
	 * text; anything else as JSON
	 * @param row {@code byte[]} and {@code String} are written as they are, and any other
	 * type as JSON; {@code null} is a tombstone
	 * @throws IllegalStateException outside a transaction on the outbox's data source
	 * @throws SluiceException if the database refuses the record
	 */
	public void add(String topic, @Nullable Object key, @Nullable Object row) {
		add(topic, key, row, List.of());
	}

	/**
	 * Does what {@link #add(String, Object, Object)} does, with headers of text.
	 * @param topic the record's topic
	 * @param key its key
	 * @param row its value
	 * @param headers its headers, which are written as UTF-8
	 */
	public void add(String topic, @Nullable Object key, @Nullable Object row, Map<String, String> headers) {
		add(topic, key, row,
				headers.entrySet().stream().map((header) -> Header.of(header.getKey(), header.getValue())).toList());
	}

	/**
	 * Does what {@link #add(String, Object, Object)} does, with any headers.
	 * @param topic the record's topic
	 * @param key its key
	 * @param row its value
	 * @param headers its headers
	 */
	public void add(String topic, @Nullable Object key, @Nullable Object row, List<Header> headers) {
		Require.topic(topic);
		headers.forEach((header) -> Objects.requireNonNull(header.name(), "A header's name must not be null"));
		JsonMapping mapper = (this.mapping != null) ? this.mapping : SluiceRuntime.current().mapping();
		byte[] keyBytes = RecordKeys.toBytes(key, (other) -> mapper.codec(Object.class).write(other));
		byte[] value = (row != null) ? JsonFormat.<Object>of((Type) row.getClass(), mapper).write(row) : null;
		this.table.insert(this.transaction.connection(), topic, keyBytes, value, headers);
		this.commits.signalAfterCommit();
	}

	/**
	 * Gives the network that publishes the committed records and removes them. Every
	 * instance of the application may run it: one relays, and the others stand by.
	 * @param producerConfig the producer's settings, {@code bootstrap.servers} among
	 * them. Serializers and a transactional id are ignored.
	 * @return the network, to {@link Network#start() start} or {@link Network#execute()
	 * execute}
	 */
	public Network relay(Map<String, ?> producerConfig) {
		return relay(KafkaDestination.builder(byte[].class).config(producerConfig));
	}

	/**
	 * Does what {@link #relay(Map)} does, with all the options of a destination.
	 * @param destination a builder without a topic, which this method changes
	 * @return the network
	 */
	public Network relay(KafkaDestination.Builder<byte[]> destination) {
		KafkaDestination<byte[]> topics = destination.topicFromHeader(OutboxTable.TOPIC_HEADER)
			.transactional(true)
			.builderContext(Outbox::configure)
			.build();
		return new OutboxSource(this.table, this.timing, this.commits, topics::deadLetterDestination).linkTo(topics)
			.require(Delivery.EXACTLY_ONCE)
			.waitForBrokers();
	}

	// The settings may be those of the application's other producers.
	private static void configure(KafkaProducerBuilder<String, byte[]> producer) {
		producer.withoutProperty(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG)
			.withoutProperty(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG)
			.withoutProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG)
			.withProperty(ProducerConfig.ACKS_CONFIG, "all")
			.withProperty(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
		if (!producer.properties().containsKey(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG)) {
			producer.withProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int) TRANSACTION_TIMEOUT.toMillis());
		}
	}

	/** Collects an outbox's settings. */
	public static final class Builder {

		private final DataSource dataSource;

		private String table = "sluice_outbox";

		private InitializeSchema initializeSchema = InitializeSchema.EMBEDDED;

		private @Nullable JsonMapping mapping;

		private Duration pollInterval = Duration.ofMillis(500);

		private Duration takeoverTimeout = Duration.ofSeconds(10);

		private Builder(DataSource dataSource) {
			// Transaction managers bind their connection to the proxy's target.
			this.dataSource = OwnConnection.withoutTransactionProxy(Objects.requireNonNull(dataSource, "dataSource"));
		}

		/**
		 * Names the table of the records. The relays agree on who works in a second
		 * table, which has {@code _relay} after this name.
		 * @param table by default {@code sluice_outbox}; it may have a schema
		 * @return this builder
		 */
		public Builder table(String table) {
			if (!table.matches("([A-Za-z_]\\w*\\.)?[A-Za-z_]\\w{0,56}")) {
				throw new IllegalArgumentException("The outbox table must be named like sluice_outbox or "
						+ "billing.outbox, in up to 57 characters, but is \"" + table + "\"");
			}
			this.table = table;
			return this;
		}

		/**
		 * Says where {@link #build()} creates the tables when they are missing.
		 * @param mode by default {@link InitializeSchema#EMBEDDED}
		 * @return this builder
		 */
		public Builder initializeSchema(InitializeSchema mode) {
			this.initializeSchema = mode;
			return this;
		}

		/**
		 * Chooses the mapper for typed rows and keys.
		 * @param mapping by default the application's
		 * @return this builder
		 */
		public Builder mapping(JsonMapping mapping) {
			this.mapping = mapping;
			return this;
		}

		/**
		 * Sets how often an idle relay looks for records of other instances. Those added
		 * through this outbox wake it at once.
		 * @param interval by default 500 milliseconds
		 * @return this builder
		 */
		public Builder pollInterval(Duration interval) {
			this.pollInterval = Require.positive(interval, "pollInterval");
			return this;
		}

		/**
		 * Sets how long this instance's relay may be silent before another takes over. A
		 * relay that is stopped hands over without that wait.
		 * @param timeout by default 10 seconds
		 * @return this builder
		 */
		public Builder takeoverTimeout(Duration timeout) {
			this.takeoverTimeout = Require.positive(timeout, "takeoverTimeout");
			return this;
		}

		/**
		 * Builds the outbox, and checks or creates its tables. That cannot wait for the
		 * first record, because creating a table commits the open transaction on some
		 * databases.
		 * @return the outbox
		 * @throws SluiceException if a table is missing, or the database is not supported
		 */
		public Outbox build() {
			return new Outbox(this);
		}

	}

}
