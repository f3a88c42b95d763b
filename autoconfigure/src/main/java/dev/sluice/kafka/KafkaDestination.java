package dev.sluice.kafka;

import java.lang.reflect.Type;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.Destination;
import dev.sluice.flow.internal.Require;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.kafka.internal.DestinationSpec;
import dev.sluice.kafka.internal.KafkaWriter;
import dev.sluice.kafka.internal.RowFormat;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * A topic as a destination. Immutable, thread-safe and reusable: each run has a producer
 * of its own. A row keeps the key and headers of its record.
 *
 * @param <T> the type of the rows
 */
public final class KafkaDestination<T> implements Destination<T> {

	private final Builder<T> settings;

	private final DestinationSpec<T> spec;

	private KafkaDestination(Builder<T> settings, DestinationSpec<T> spec) {
		this.settings = settings;
		this.spec = spec;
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
		return new Builder<>(type);
	}

	/**
	 * Starts a destination of rows of a generic type.
	 * @param <T> the type of the rows, which the caller vouches for
	 * @param type their type
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Type type) {
		return new Builder<>(type);
	}

	/**
	 * Starts a destination like this one, for instance with a key.
	 * @return a builder with this destination's settings
	 */
	public Builder<T> toBuilder() {
		return this.settings.copy();
	}

	public String topic() {
		return this.spec.topic();
	}

	public boolean isTransactional() {
		return this.spec.transactional();
	}

	@Override
	public Writer<T> open(WriteContext context) {
		return KafkaWriter.open(this.spec, context);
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

		private final Type type;

		private @Nullable String topic;

		private @Nullable Function<? super T, ? extends @Nullable Object> key;

		private boolean transactional;

		private long batchSize = Long.MAX_VALUE;

		private String transactionalIdPrefix = "sluice-";

		private boolean keepTimestamps;

		private Consumer<KafkaProducerBuilder<String, T>> context = (builder) -> {
		};

		private Builder(Type type) {
			this.type = type;
		}

		public Builder<T> topic(String topic) {
			this.topic = topicName(topic);
			return this;
		}

		/**
		 * Gives each row a key of its own. Bytes are written as they are; text, numbers,
		 * UUIDs and enums as UTF-8 text; anything else as JSON. A tombstone has no row to
		 * take a key from, and is counted as skipped.
		 * @param key gives the key, or {@code null} for none
		 * @return this builder
		 */
		public Builder<T> key(Function<? super T, ? extends @Nullable Object> key) {
			this.key = key;
			return this;
		}

		/**
		 * Writes in transactions: one for a bounded run, and one for each commit interval
		 * of a stream. A source on the same cluster commits its offsets inside them.
		 * @param transactional by default false
		 * @return this builder
		 */
		public Builder<T> transactional(boolean transactional) {
			this.transactional = transactional;
			return this;
		}

		/**
		 * Commits a transaction after so many source records. Without transactions it has
		 * no effect.
		 * @param batchSize by default there is no bound
		 * @return this builder
		 */
		public Builder<T> batchSize(long batchSize) {
			this.batchSize = Require.positive(batchSize, "batchSize");
			return this;
		}

		/**
		 * Sets how the transactional ids start that Sluice makes up, to suit an ACL.
		 * @param prefix by default {@code sluice-}
		 * @return this builder
		 */
		public Builder<T> transactionalIdPrefix(String prefix) {
			this.transactionalIdPrefix = Require.text(prefix, "transactionalIdPrefix");
			return this;
		}

		/**
		 * Gives rows the time of their record. Retention counts from that time, so old
		 * rows may be deleted at once.
		 * @param keep by default false: rows get the time of writing
		 * @return this builder
		 */
		public Builder<T> keepTimestamps(boolean keep) {
			this.keepTimestamps = keep;
			return this;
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
			this.context = this.context.andThen(context);
			return this;
		}

		/**
		 * Builds the destination, and opens no connection.
		 * @return the destination
		 */
		public KafkaDestination<T> build() {
			return new KafkaDestination<>(copy(),
					new DestinationSpec<>(endpoint(), topicName(this.topic), RowFormat.of(this.type, mapping()),
							this.key, this.keepTimestamps, this.transactional, this.batchSize,
							this.transactionalIdPrefix, this.context, new AtomicReference<>()));
		}

		private Builder<T> copy() {
			Builder<T> copy = new Builder<>(this.type);
			copy.copyFrom(this);
			copy.topic = this.topic;
			copy.key = this.key;
			copy.transactional = this.transactional;
			copy.batchSize = this.batchSize;
			copy.transactionalIdPrefix = this.transactionalIdPrefix;
			copy.keepTimestamps = this.keepTimestamps;
			copy.context = this.context;
			return copy;
		}

		@Override
		Builder<T> self() {
			return this;
		}

	}

}
