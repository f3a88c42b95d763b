package dev.sluice.kafka;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.internal.Require;
import dev.sluice.kafka.internal.ConnectionSettings;
import dev.sluice.kafka.internal.DeadLetterWriter;
import dev.sluice.kafka.internal.DestinationSettings;
import dev.sluice.kafka.internal.KafkaWriter;
import dev.sluice.kafka.internal.PlainKeySerializer;
import dev.sluice.kafka.internal.TopicLimits;
import dev.sluice.serde.Format;

/**
 * A topic as a destination. Immutable, thread-safe and reusable: each run has a producer
 * of its own. A row keeps the key and headers of its record.
 *
 * @param <T> the type of the rows
 */
public final class KafkaDestination<T> implements DestinationConnector<T> {

	private final DestinationSettings<T> settings;

	/**
	 * The topic's limits as the latest run found them, so that short runs need not ask.
	 */
	private final AtomicReference<@Nullable TopicLimits> knownLimits = new AtomicReference<>();

	private KafkaDestination(DestinationSettings<T> settings) {
		if (settings.topicHeader() == null) {
			Require.topic(settings.topic());
		}
		this.settings = settings;

	}

	/**
	 * Starts a destination of dynamic rows.
	 * @return the builder
	 */
	public static Builder<JsonNode> builder() {
		return builder(JsonNode.class);
	}

	/**
	 * Starts a destination of typed rows. {@code byte[]} and {@code String} rows are
	 * written as they are; any other type as JSON.
	 * @param <T> the type of the rows
	 * @param type their class
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Class<T> type) {
		return new Builder<>(new DestinationSettings<>(type));
	}

	/**
	 * Starts a destination of rows of a generic type.
	 * @param <T> the type of the rows, which the caller vouches for
	 * @param type their type
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Type type) {
		return new Builder<>(new DestinationSettings<>(type));
	}

	/**
	 * Starts a destination like this one, for instance with a key.
	 * @return a builder with this destination's settings
	 */
	public Builder<T> toBuilder() {
		return new Builder<>(this.settings);
	}

	public String topic() {
		return this.settings.topic();
	}

	public boolean isTransactional() {
		return this.settings.transactional();
	}

	/**
	 * Gives a dead-letter topic for a source that is not Kafka, in a network that writes
	 * to this destination in transactions. The topic is created on first use.
	 * @param topic the topic, on this destination's cluster
	 * @return what to give to {@code ErrorPolicy.deadLetter(..)}
	 */
	public Destination<DeadLetter> deadLetterDestination(String topic) {
		Require.topic(topic);
		DestinationConnector<DeadLetter> letters = (context) -> DeadLetterWriter.inTransaction(topic, context);
		return letters;
	}

	@Override
	public Writer<T> open(WriteContext context) {
		return KafkaWriter.open(this.settings, this.knownLimits, context);
	}

	@Override
	public Object resource() {
		return this.settings;
	}

	@Override
	public @Nullable StoredPositions storedPositions(Reader<?, ?> source) {
		return KafkaWriter.storedPositions(this.settings, source);
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.settings.connection().runtime();
	}

	@Override
	public String toString() {
		return "KafkaDestination[topic=" + topic() + ", transactional=" + isTransactional() + "]";
	}

	/**
	 * Collects a destination's settings. A topic is required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> extends EndpointBuilder<Builder<T>> {

		private DestinationSettings<T> settings;

		private Builder(DestinationSettings<T> settings) {
			this.settings = settings;
		}

		@Override
		public Builder<T> config(Map<String, ?> config) {
			return set(this.settings.plusConfig(config));
		}

		public Builder<T> topic(String topic) {
			return set(this.settings.withTopic(Require.topic(topic)).withTopicHeader(null));
		}

		/**
		 * Sends each row to the topic that one of its headers names, in place of one
		 * {@link #topic} for all. That header is not written. A row without it, or whose
		 * topic does not exist, is a bad record.
		 * @param header the header's name
		 * @return this builder
		 */
		public Builder<T> topicFromHeader(String header) {
			return set(this.settings.withTopic("").withTopicHeader(Require.text(header, "header")));
		}

		/**
		 * Gives each row a key of its own. Bytes are written as they are; text, numbers,
		 * UUIDs and enums as UTF-8 text; anything else as JSON. A tombstone has no row to
		 * take a key from, and is counted as skipped.
		 * @param key gives the key, or {@code null} for none
		 * @return this builder
		 */
		public Builder<T> key(Function<? super T, ? extends @Nullable Object> key) {
			return set(this.settings.withKey(key));
		}

		/**
		 * Encodes every key, which must be text or JSON, in a format.
		 * @param format by default there is none, and keys are written as they are
		 * @return this builder
		 */
		public Builder<T> keyFormat(Format<JsonNode> format) {
			return builderContext(
					(builder) -> builder.withKeySerializerFactory(() -> new PlainKeySerializer(format.serializer())));
		}

		/**
		 * Writes in transactions: one for a bounded run, and one for each commit interval
		 * of a stream. A source on the same cluster commits its offsets inside them.
		 * @param transactional by default false
		 * @return this builder
		 */
		public Builder<T> transactional(boolean transactional) {
			return set(this.settings.withTransactional(transactional));
		}

		/**
		 * Commits a transaction after so many source records. Without transactions it has
		 * no effect.
		 * @param batchSize by default there is no bound
		 * @return this builder
		 */
		public Builder<T> batchSize(long batchSize) {
			return set(this.settings.withBatchSize(Require.positive(batchSize, "batchSize")));
		}

		/**
		 * Sets how the transactional ids start that Sluice makes up, to suit an ACL. It
		 * has no effect without transactions, or if the settings have a
		 * {@code transactional.id}.
		 * @param prefix by default {@code sluice-}
		 * @return this builder
		 */
		public Builder<T> transactionalIdPrefix(String prefix) {
			return set(this.settings.withTransactionalIdPrefix(Require.text(prefix, "transactionalIdPrefix")));
		}

		/**
		 * Gives rows the time of their record. Retention counts from that time, so old
		 * rows may be deleted at once.
		 * @param keep by default false: rows get the time of writing
		 * @return this builder
		 */
		public Builder<T> keepTimestamps(boolean keep) {
			return set(this.settings.withKeepTimestamps(keep));
		}

		/**
		 * Makes a copy: each row goes to the partition that has the number of its
		 * record's, and keeps that record's time as well as its key and headers. A run
		 * fails before it reads if this topic has fewer partitions than its source.
		 * @param keep by default false: the key chooses the partition
		 * @return this builder
		 */
		public Builder<T> keepPartitions(boolean keep) {
			return set(this.settings.withKeepPartitions(keep));
		}

		/**
		 * Encodes rows with your own serializer. It outlives each run, and is never
		 * closed. It is not called for tombstones.
		 * @param serializer the instance
		 * @return this builder
		 */
		public Builder<T> valueSerializer(Serializer<T> serializer) {
			return builderContext((builder) -> builder.withSharedValueSerializer(serializer));
		}

		/**
		 * Adjusts each run's producer. Calls add up.
		 * @param context gets each new builder
		 * @return this builder
		 */
		public Builder<T> builderContext(Consumer<KafkaProducerBuilder<String, T>> context) {
			return set(this.settings.withProducerCustomizer(this.settings.producerCustomizer().andThen(context)));
		}

		/**
		 * Builds the destination, and opens no connection.
		 * @return the destination
		 */
		public KafkaDestination<T> build() {
			return new KafkaDestination<>(this.settings);
		}

		@Override
		ConnectionSettings connection() {
			return this.settings.connection();
		}

		@Override
		Builder<T> connection(ConnectionSettings changed) {
			return set(this.settings.withConnection(changed));
		}

		private Builder<T> set(DestinationSettings<T> changed) {
			this.settings = changed;
			return this;
		}

	}

}
