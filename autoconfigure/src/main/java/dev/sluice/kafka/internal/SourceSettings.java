package dev.sluice.kafka.internal;

import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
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
import dev.sluice.flow.SluiceException;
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

	private Subscription topics = Subscription.NONE;

	/** The group that was named on the builder, which wins over {@code group.id}. */
	private @Nullable String explicitGroupId;

	private @Nullable String name;

	private ReadRange range = ReadRange.ALL;

	private Duration groupTimeout = Duration.ofSeconds(90);

	private List<RunListener> listeners = List.of();

	private @Nullable ThreadFactory threadFactory;

	private Consumer<KafkaConsumerBuilder<String, T>> consumerCustomizer = ClientSettings.noCustomizer();

	private Consumer<KafkaProducerBuilder<String, byte[]>> deadLetterCustomizer = ClientSettings.noCustomizer();

	private @Nullable Repair repair;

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

	public Subscription topics() {
		return this.topics;
	}

	public SourceSettings<T> withTopics(Subscription topics) {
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

	@Nullable Repair repair() {
		return this.repair;
	}

	private SourceSettings<T> withRepair(Repair repair) {
		return with((copy) -> copy.repair = repair);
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
	public SourceSettings<T> replaying(Repair.Replay replay) {
		return withRepair(replay).withTopics(replay.letters().all())
			.withExplicitGroupId(groupId() + "-replay")
			.withRange(ReadRange.ALL.withLimit(this.range.limit()).withSkipGaps(this.range.skipGaps()));
	}

	/**
	 * The range has no {@code until}, because a later record may have an earlier time.
	 */
	public SourceSettings<T> backfilling(Instant from, Instant until) {
		return withRepair(new Repair.Backfill(ReadRange.timestampOf(from), ReadRange.timestampOf(until)))
			.withRange(ReadRange.ALL.withFrom(from).withSkipGaps(this.range.skipGaps()));
	}

	public SourceSettings<T> rewinding(Instant time) {
		Instant from = this.range.from();
		if (from != null && time.isBefore(from)) {
			throw new SluiceException("Cannot rewind group " + groupId() + " to " + time + ", because its source skips "
					+ "all records before its 'from', " + from + ". Change that, or use a backfill.");
		}
		return withRepair(new Repair.Rewind(time)).withRange(ReadRange.ALL);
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
