package dev.sluice.kafka.internal;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.serde.JsonFormat;

/**
 * The settings of a source. Immutable: each {@code with} method returns a copy.
 *
 * @param <T> the type of the rows
 */
public final class SourceSettings<T> implements Cloneable {

	private final Type rowType;

	private ConnectionSettings connection = ConnectionSettings.DEFAULTS;

	private List<String> topics = List.of();

	/** The group that was named on the builder, which wins over {@code group.id}. */
	private @Nullable String explicitGroupId;

	private @Nullable String name;

	private ReadRange range = ReadRange.ALL;

	private Duration groupTimeout = Duration.ofSeconds(90);

	private List<RunListener> listeners = List.of();

	private @Nullable ThreadFactory threadFactory;

	private Consumer<KafkaConsumerBuilder<String, T>> consumerCustomizer = ClientSettings.noCustomizer();

	private Consumer<KafkaProducerBuilder<String, byte[]>> deadLetterCustomizer = ClientSettings.noCustomizer();

	/** In a replay, the dead letters that the topics hold. */
	private @Nullable DeadLetterTopics replayed;

	public SourceSettings(Type rowType) {
		this.rowType = rowType;
	}

	Type rowType() {
		return this.rowType;
	}

	public ConnectionSettings connection() {
		return this.connection;
	}

	public SourceSettings<T> withConnection(ConnectionSettings connection) {
		return with((copy) -> copy.connection = connection);
	}

	public List<String> topics() {
		return this.topics;
	}

	public SourceSettings<T> withTopics(List<String> topics) {
		return with((copy) -> copy.topics = topics);
	}

	public @Nullable String explicitGroupId() {
		return this.explicitGroupId;
	}

	public SourceSettings<T> withExplicitGroupId(@Nullable String explicitGroupId) {
		return with((copy) -> copy.explicitGroupId = explicitGroupId);
	}

	public @Nullable String name() {
		return this.name;
	}

	public SourceSettings<T> withName(@Nullable String name) {
		return with((copy) -> copy.name = name);
	}

	public ReadRange range() {
		return this.range;
	}

	public SourceSettings<T> withRange(ReadRange range) {
		return with((copy) -> copy.range = range);
	}

	public Duration groupTimeout() {
		return this.groupTimeout;
	}

	public SourceSettings<T> withGroupTimeout(Duration groupTimeout) {
		return with((copy) -> copy.groupTimeout = groupTimeout);
	}

	public List<RunListener> listeners() {
		return this.listeners;
	}

	public SourceSettings<T> withListeners(List<RunListener> listeners) {
		return with((copy) -> copy.listeners = listeners);
	}

	public @Nullable ThreadFactory threadFactory() {
		return this.threadFactory;
	}

	public SourceSettings<T> withThreadFactory(@Nullable ThreadFactory threadFactory) {
		return with((copy) -> copy.threadFactory = threadFactory);
	}

	public Consumer<KafkaConsumerBuilder<String, T>> consumerCustomizer() {
		return this.consumerCustomizer;
	}

	public SourceSettings<T> withConsumerCustomizer(Consumer<KafkaConsumerBuilder<String, T>> consumerCustomizer) {
		return with((copy) -> copy.consumerCustomizer = consumerCustomizer);
	}

	public Consumer<KafkaProducerBuilder<String, byte[]>> deadLetterCustomizer() {
		return this.deadLetterCustomizer;
	}

	public SourceSettings<T> withDeadLetterCustomizer(
			Consumer<KafkaProducerBuilder<String, byte[]>> deadLetterCustomizer) {
		return with((copy) -> copy.deadLetterCustomizer = deadLetterCustomizer);
	}

	public @Nullable DeadLetterTopics replayed() {
		return this.replayed;
	}

	public SourceSettings<T> withReplayed(@Nullable DeadLetterTopics replayed) {
		return with((copy) -> copy.replayed = replayed);
	}

	public JsonFormat<T> format(RunContext context) {
		return JsonFormat.of(this.rowType, this.connection.mapping(context));
	}

	/** Adds client settings, which win over all earlier settings and customizers. */
	public SourceSettings<T> plusConfig(Map<String, ?> config) {
		return withConnection(this.connection.plusConfig(config))
			.withConsumerCustomizer(ClientSettings.overriding(this.consumerCustomizer, () -> config))
			.withDeadLetterCustomizer(
					ClientSettings.overriding(this.deadLetterCustomizer, () -> ClientSettings.connectionOf(config)));
	}

	/** Returns the consumer group's id, which is empty if none is set. */
	public String groupId() {
		return (this.explicitGroupId != null) ? this.explicitGroupId
				: Objects.toString(this.connection.config().get(ConsumerConfig.GROUP_ID_CONFIG), "");
	}

	/** Returns the settings of a source that reads this source's dead letters. */
	public SourceSettings<T> replaying(DeadLetterTopics letters) {
		return withReplayed(letters).withTopics(letters.all())
			.withExplicitGroupId(groupId() + "-replay")
			.withRange(ReadRange.ALL.withSkipGaps(this.range.skipGaps()));
	}

	@SuppressWarnings("unchecked") // A clone has the type of its original.
	private SourceSettings<T> with(Consumer<SourceSettings<T>> change) {
		try {
			SourceSettings<T> copy = (SourceSettings<T>) super.clone();
			change.accept(copy);
			return copy;
		}
		catch (CloneNotSupportedException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
