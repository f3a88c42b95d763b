package dev.sluice.kafka;

import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.internal.Require;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.kafka.internal.Bounds;
import dev.sluice.kafka.internal.DeadLetterTopics;
import dev.sluice.kafka.internal.DeadLetterWriter;
import dev.sluice.kafka.internal.Endpoint;
import dev.sluice.kafka.internal.KafkaReader;
import dev.sluice.kafka.internal.RowFormat;
import dev.sluice.kafka.internal.SourceSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Topics as a source, read as a member of a consumer group. Immutable, thread-safe and
 * reusable: each run has a consumer of its own, and starts where the group stopped.
 *
 * @param <T> the type of the rows
 */
public final class KafkaSource<T> extends Source<T> {

	private final Builder<T> settings;

	private final SourceSpec<T> spec;

	private KafkaSource(Builder<T> settings, SourceSpec<T> spec) {
		this.settings = settings;
		this.spec = spec;
	}

	/**
	 * Starts a source of dynamic rows.
	 * @return the builder
	 */
	public static Builder<JsonNode> builder() {
		return builder(JsonNode.class);
	}

	/**
	 * Starts a source of typed rows. {@code byte[]} and {@code String} rows are the
	 * record's value as it is; any other type is read from JSON.
	 * @param <T> the type of the rows
	 * @param type their class
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Class<T> type) {
		return new Builder<>(type);
	}

	/**
	 * Starts a source of rows of a generic type.
	 * @param <T> the type of the rows, which the caller vouches for
	 * @param type their type
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Type type) {
		return new Builder<>(type);
	}

	/**
	 * Starts a source like this one, for instance with another limit.
	 * @return a builder with this source's settings
	 */
	public Builder<T> toBuilder() {
		return this.settings.copy();
	}

	public List<String> topics() {
		return this.spec.topics();
	}

	public String groupId() {
		return this.spec.groupId();
	}

	@Override
	public String name() {
		return (this.settings.name != null) ? this.settings.name : String.join("+", topics());
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		return KafkaReader.open(this.spec, context);
	}

	@Override
	public boolean keepsItsPlace() {
		return true;
	}

	@Override
	public List<RunListener> listeners() {
		return List.copyOf(this.settings.listeners);
	}

	@Override
	public @Nullable ThreadFactory threadFactory() {
		return this.settings.threadFactory;
	}

	@Override
	public Destination<DeadLetter> deadLetterDestination(@Nullable String topic) {
		DeadLetterTopics topics = deadLetterTopics(topic);
		return (context) -> new DeadLetterWriter(topics, this.settings.deadLetterContext, context);
	}

	@Override
	public Source<T> deadLetters(@Nullable String topic) {
		return new KafkaSource<>(this.settings, this.spec.replaying(deadLetterTopics(topic)));
	}

	private DeadLetterTopics deadLetterTopics(@Nullable String named) {
		if (named != null && topics().contains(EndpointBuilder.topicName(named))) {
			throw new SluiceException("Topic " + named + " cannot take its own dead letters: name another one.");
		}
		return new DeadLetterTopics(topics(), groupId(), named);
	}

	@Override
	public String toString() {
		return "KafkaSource[topics=" + topics() + ", groupId=" + groupId() + "]";
	}

	/**
	 * Collects a source's settings. A topic and a group are required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> extends EndpointBuilder<Builder<T>> {

		private final Type type;

		private final List<RunListener> listeners = new ArrayList<>();

		private List<String> topics = List.of();

		private @Nullable String groupId;

		private @Nullable String name;

		private long limit = Long.MAX_VALUE;

		private @Nullable Instant from;

		private @Nullable Instant until;

		private boolean skipGaps;

		private Duration groupTimeout = Duration.ofSeconds(90);

		private @Nullable ThreadFactory threadFactory;

		private Consumer<KafkaConsumerBuilder<String, T>> context = (builder) -> {
		};

		private Consumer<KafkaProducerBuilder<String, byte[]>> deadLetterContext = (builder) -> {
		};

		private Builder(Type type) {
			this.type = type;
		}

		public Builder<T> topic(String... topics) {
			return topics(List.of(topics));
		}

		public Builder<T> topics(Collection<String> topics) {
			this.topics = topics.stream().map(EndpointBuilder::topicName).distinct().toList();
			return this;
		}

		/**
		 * Names the consumer group that keeps this source's place.
		 * @param groupId by default the {@code group.id} of {@link #config}
		 * @return this builder
		 */
		public Builder<T> groupId(String groupId) {
			this.groupId = Require.text(groupId, "groupId");
			return this;
		}

		/**
		 * Names runs in logs, metrics and health.
		 * @param name by default the topics
		 * @return this builder
		 */
		public Builder<T> name(String name) {
			this.name = Require.text(name, "name");
			return this;
		}

		/**
		 * Ends a run after exactly so many records, spread fairly over the partitions.
		 * @param limit by default there is none
		 * @return this builder
		 */
		public Builder<T> limit(long limit) {
			this.limit = Require.positive(limit, "limit");
			return this;
		}

		/**
		 * Passes over earlier records, for good. The group's offset wins where it is
		 * later.
		 * @param from the time of the earliest record that a run may read
		 * @return this builder
		 */
		public Builder<T> from(Instant from) {
			this.from = from;
			return this;
		}

		/**
		 * Ends a run in each partition at the first record of this time or later.
		 * @param until the time
		 * @return this builder
		 */
		public Builder<T> until(Instant until) {
			this.until = until;
			return this;
		}

		/**
		 * Goes on at the earliest record, with a warning, where records were deleted
		 * unread.
		 * @param skipGaps by default false: the run throws {@link OffsetGapException}
		 * @return this builder
		 */
		public Builder<T> skipGaps(boolean skipGaps) {
			this.skipGaps = skipGaps;
			return this;
		}

		/**
		 * Sets how long a run waits to join its group, and for other members to move on
		 * the partitions that they hold.
		 * @param timeout by default 90 seconds, which outlasts a dead member
		 * @return this builder
		 */
		public Builder<T> groupTimeout(Duration timeout) {
			this.groupTimeout = Require.positive(timeout, "groupTimeout");
			return this;
		}

		/**
		 * Decodes values with your own deserializer. It outlives each run, and is never
		 * closed. It is not called for tombstones.
		 * @param deserializer the instance
		 * @return this builder
		 */
		public Builder<T> valueDeserializer(Deserializer<T> deserializer) {
			return builderContext((builder) -> builder.withSharedValueDeserializer(deserializer));
		}

		/**
		 * Adjusts each run's consumer. Calls add up. Auto-commit stays off and aborted
		 * records stay unread, whatever is set.
		 * @param context gets each new builder
		 * @return this builder
		 */
		public Builder<T> builderContext(Consumer<KafkaConsumerBuilder<String, T>> context) {
			this.context = this.context.andThen(context);
			return this;
		}

		/**
		 * Adjusts the producer of dead letters, which starts from the consumer's
		 * connection settings. Its serializers, interceptors and partitioner are not
		 * used. Calls add up.
		 * @param context gets each new builder
		 * @return this builder
		 */
		public Builder<T> deadLetterContext(Consumer<KafkaProducerBuilder<String, byte[]>> context) {
			this.deadLetterContext = this.deadLetterContext.andThen(context);
			return this;
		}

		public Builder<T> listener(RunListener listener) {
			this.listeners.add(listener);
			return this;
		}

		/**
		 * Makes the workers of this source's networks.
		 * @param workers by default platform threads
		 * @return this builder
		 */
		public Builder<T> threadFactory(ThreadFactory workers) {
			this.threadFactory = workers;
			return this;
		}

		/**
		 * Builds the source, and opens no connection.
		 * @return the source
		 */
		public KafkaSource<T> build() {
			Endpoint endpoint = endpoint();
			if (this.topics.isEmpty()) {
				throw new IllegalArgumentException("A KafkaSource needs a topic");
			}
			Object group = (this.groupId != null) ? this.groupId
					: endpoint.config().get(ConsumerConfig.GROUP_ID_CONFIG);
			if (group == null || group.toString().isBlank()) {
				throw new IllegalArgumentException("The KafkaSource of " + this.topics
						+ " needs a groupId: the group remembers which records have been delivered");
			}
			return new KafkaSource<>(copy(),
					new SourceSpec<>(endpoint, this.topics, group.toString(),
							new Bounds(this.limit, this.from, this.until, this.skipGaps), this.groupTimeout,
							RowFormat.of(this.type, mapping()), this.context, null, new AtomicBoolean()));
		}

		private Builder<T> copy() {
			Builder<T> copy = new Builder<>(this.type);
			copy.copyFrom(this);
			copy.listeners.addAll(this.listeners);
			copy.topics = this.topics;
			copy.groupId = this.groupId;
			copy.name = this.name;
			copy.limit = this.limit;
			copy.from = this.from;
			copy.until = this.until;
			copy.skipGaps = this.skipGaps;
			copy.groupTimeout = this.groupTimeout;
			copy.threadFactory = this.threadFactory;
			copy.context = this.context;
			copy.deadLetterContext = this.deadLetterContext;
			return copy;
		}

		@Override
		Builder<T> self() {
			return this;
		}

	}

}
