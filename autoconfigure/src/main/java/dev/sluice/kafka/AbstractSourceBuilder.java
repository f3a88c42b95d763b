package dev.sluice.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.serialization.Deserializer;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.RunListener;
import dev.sluice.internal.Require;
import dev.sluice.kafka.internal.ConnectionSettings;
import dev.sluice.kafka.internal.PlainKeyDeserializer;
import dev.sluice.kafka.internal.SourceSettings;
import dev.sluice.kafka.internal.Subscription;
import dev.sluice.serde.Format;

/**
 * The methods of {@link KafkaSource.Builder}.
 *
 * @param <T> the type of the rows
 */
public abstract class AbstractSourceBuilder<T> extends EndpointBuilder<KafkaSource.Builder<T>> {

	private SourceSettings<T> settings;

	AbstractSourceBuilder(SourceSettings<T> settings) {
		this.settings = settings;
	}

	@Override
	public KafkaSource.Builder<T> config(Map<String, ?> config) {
		return set(this.settings.plusConfig(config));
	}

	public KafkaSource.Builder<T> topic(String... topics) {
		return topics(List.of(topics));
	}

	public KafkaSource.Builder<T> topics(Collection<String> topics) {
		return set(this.settings.withTopics(Subscription.of(topics.stream().map(Require::topic).distinct().toList())));
	}

	/**
	 * Reads every topic whose whole name matches, in place of named ones. A stream finds
	 * new topics within seconds, and reads them from their beginning. The network's own
	 * output and dead letters never match, and neither do Kafka's and Sluice's own
	 * topics.
	 * @param regex a regular expression, such as {@code orders-.*}
	 * @return this builder
	 */
	public KafkaSource.Builder<T> topicPattern(String regex) {
		return topicPattern(Pattern.compile(Require.text(regex, "topicPattern")));
	}

	public KafkaSource.Builder<T> topicPattern(Pattern pattern) {
		return set(this.settings.withTopics(Subscription.of(pattern)));
	}

	/**
	 * Names the consumer group that stores this source's offsets.
	 * @param groupId by default the {@code group.id} of {@link #config}
	 * @return this builder
	 */
	public KafkaSource.Builder<T> groupId(String groupId) {
		return set(this.settings.withExplicitGroupId(Require.text(groupId, "groupId")));
	}

	/**
	 * Names runs in logs, metrics and health.
	 * @param name by default the topics
	 * @return this builder
	 */
	public KafkaSource.Builder<T> name(String name) {
		return set(this.settings.withName(Require.text(name, "name")));
	}

	/**
	 * Ends a run after exactly so many records, spread fairly over the partitions.
	 * @param limit by default there is none
	 * @return this builder
	 */
	public KafkaSource.Builder<T> limit(long limit) {
		return set(this.settings.withRange(this.settings.range().withLimit(Require.positive(limit, "limit"))));
	}

	/**
	 * Skips earlier records permanently. The group's offset wins where it is later.
	 * @param from the time of the earliest record that a run may read
	 * @return this builder
	 */
	public KafkaSource.Builder<T> from(Instant from) {
		return set(this.settings.withRange(this.settings.range().withFrom(from)));
	}

	/**
	 * Ends a run in each partition at the first record of this time or later.
	 * @param until the time
	 * @return this builder
	 */
	public KafkaSource.Builder<T> until(Instant until) {
		return set(this.settings.withRange(this.settings.range().withUntil(until)));
	}

	/**
	 * Goes on at the earliest record, with a warning, where records were deleted unread
	 * or the topic was recreated.
	 * @param skipGaps by default false: the run throws {@link OffsetGapException}
	 * @return this builder
	 */
	public KafkaSource.Builder<T> skipGaps(boolean skipGaps) {
		return set(this.settings.withRange(this.settings.range().withSkipGaps(skipGaps)));
	}

	/**
	 * Sets how long a run waits to join its group, and for other members to move on the
	 * partitions that they hold.
	 * @param timeout by default 90 seconds, which outlasts a dead member
	 * @return this builder
	 */
	public KafkaSource.Builder<T> groupTimeout(Duration timeout) {
		return set(this.settings.withGroupTimeout(Require.positive(timeout, "groupTimeout")));
	}

	/**
	 * Decodes values with your own deserializer. It outlives each run, and is never
	 * closed. It is not called for tombstones.
	 * @param deserializer the instance
	 * @return this builder
	 */
	public KafkaSource.Builder<T> valueDeserializer(Deserializer<T> deserializer) {
		return builderContext((builder) -> builder.withSharedValueDeserializer(deserializer));
	}

	/**
	 * Decodes keys, so that steps and destinations get plain ones: a string as its text,
	 * and any other value as JSON.
	 * @param format by default there is none, and keys keep their bytes
	 * @return this builder
	 */
	public KafkaSource.Builder<T> keyFormat(Format<JsonNode> format) {
		return builderContext(
				(builder) -> builder.withKeyDeserializerFactory(() -> new PlainKeyDeserializer(format.deserializer())));
	}

	/**
	 * Adjusts each run's consumer. Calls add up. Auto-commit stays off and aborted
	 * records stay unread, whatever is set.
	 * @param context gets each new builder
	 * @return this builder
	 */
	public KafkaSource.Builder<T> builderContext(Consumer<KafkaConsumerBuilder<String, T>> context) {
		return set(this.settings.withConsumerCustomizer(this.settings.consumerCustomizer().andThen(context)));
	}

	/**
	 * Adjusts the producer of dead letters, which starts from the consumer's connection
	 * settings. Its serializers, interceptors and partitioner are not used. Calls add up.
	 * @param context gets each new builder
	 * @return this builder
	 */
	public KafkaSource.Builder<T> deadLetterContext(Consumer<KafkaProducerBuilder<String, byte[]>> context) {
		return set(this.settings.withDeadLetterCustomizer(this.settings.deadLetterCustomizer().andThen(context)));
	}

	public KafkaSource.Builder<T> listener(RunListener listener) {
		return set(this.settings
			.withListeners(Stream.concat(this.settings.listeners().stream(), Stream.of(listener)).toList()));
	}

	/**
	 * Makes the workers of this source's networks.
	 * @param workers by default platform threads
	 * @return this builder
	 */
	public KafkaSource.Builder<T> threadFactory(ThreadFactory workers) {
		return set(this.settings.withThreadFactory(workers));
	}

	/**
	 * Builds the source, and opens no connection.
	 * @return the source
	 */
	public KafkaSource<T> build() {
		if (this.settings.topics().isEmpty()) {
			throw new IllegalArgumentException("A KafkaSource needs a topic or a topicPattern");
		}
		this.settings.range().validate();
		return new KafkaSource<>(this.settings);
	}

	@Override
	final ConnectionSettings connection() {
		return this.settings.connection();
	}

	@Override
	final KafkaSource.Builder<T> connection(ConnectionSettings changed) {
		return set(this.settings.withConnection(changed));
	}

	private KafkaSource.Builder<T> set(SourceSettings<T> changed) {
		this.settings = changed;
		return self();
	}

	abstract KafkaSource.Builder<T> self();

}
