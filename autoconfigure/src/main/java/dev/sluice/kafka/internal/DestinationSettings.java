package dev.sluice.kafka.internal;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.serde.JsonFormat;

/**
 * The settings of a destination. Immutable: each {@code with} method returns a copy.
 *
 * @param <T> the type of the rows
 */
public final class DestinationSettings<T> implements Cloneable {

	private final Type rowType;

	private ConnectionSettings connection = ConnectionSettings.DEFAULTS;

	private String topic = "";

	/** The header that names each row's topic, in place of one topic for all. */
	private @Nullable String topicHeader;

	private @Nullable Function<? super T, ? extends @Nullable Object> key;

	private boolean keepTimestamps;

	private boolean keepPartitions;

	private boolean transactional;

	/** The maximum number of source records in one transaction. */
	private long batchSize = Long.MAX_VALUE;

	private String transactionalIdPrefix = "sluice-";

	private Consumer<KafkaProducerBuilder<String, T>> producerCustomizer = ClientSettings.noCustomizer();

	public DestinationSettings(Type rowType) {
		this.rowType = rowType;
	}

	public ConnectionSettings connection() {
		return this.connection;
	}

	public DestinationSettings<T> withConnection(ConnectionSettings connection) {
		return with((copy) -> copy.connection = connection);
	}

	public String topic() {
		return this.topic;
	}

	public DestinationSettings<T> withTopic(String topic) {
		return with((copy) -> copy.topic = topic);
	}

	public @Nullable String topicHeader() {
		return this.topicHeader;
	}

	public DestinationSettings<T> withTopicHeader(@Nullable String topicHeader) {
		return with((copy) -> copy.topicHeader = topicHeader);
	}

	public @Nullable Function<? super T, ? extends @Nullable Object> key() {
		return this.key;
	}

	public DestinationSettings<T> withKey(@Nullable Function<? super T, ? extends @Nullable Object> key) {
		return with((copy) -> copy.key = key);
	}

	public boolean keepTimestamps() {
		return this.keepTimestamps || this.keepPartitions;
	}

	public DestinationSettings<T> withKeepTimestamps(boolean keepTimestamps) {
		return with((copy) -> copy.keepTimestamps = keepTimestamps);
	}

	public boolean keepPartitions() {
		return this.keepPartitions;
	}

	public DestinationSettings<T> withKeepPartitions(boolean keepPartitions) {
		return with((copy) -> copy.keepPartitions = keepPartitions);
	}

	public boolean transactional() {
		return this.transactional;
	}

	public DestinationSettings<T> withTransactional(boolean transactional) {
		return with((copy) -> copy.transactional = transactional);
	}

	public long batchSize() {
		return this.batchSize;
	}

	public DestinationSettings<T> withBatchSize(long batchSize) {
		return with((copy) -> copy.batchSize = batchSize);
	}

	public String transactionalIdPrefix() {
		return this.transactionalIdPrefix;
	}

	public DestinationSettings<T> withTransactionalIdPrefix(String transactionalIdPrefix) {
		return with((copy) -> copy.transactionalIdPrefix = transactionalIdPrefix);
	}

	public Consumer<KafkaProducerBuilder<String, T>> producerCustomizer() {
		return this.producerCustomizer;
	}

	public DestinationSettings<T> withProducerCustomizer(Consumer<KafkaProducerBuilder<String, T>> producerCustomizer) {
		return with((copy) -> copy.producerCustomizer = producerCustomizer);
	}

	/** Adds client settings, which win over all earlier settings and customizers. */
	public DestinationSettings<T> plusConfig(Map<String, ?> config) {
		return withConnection(this.connection.plusConfig(config))
			.withProducerCustomizer(ClientSettings.overriding(this.producerCustomizer, () -> config));
	}

	public JsonFormat<T> format(RunContext context) {
		return JsonFormat.of(this.rowType, this.connection.mapping(context));
	}

	@SuppressWarnings("unchecked") // A clone has the type of its original.
	private DestinationSettings<T> with(Consumer<DestinationSettings<T>> change) {
		try {
			DestinationSettings<T> copy = (DestinationSettings<T>) super.clone();
			change.accept(copy);
			return copy;
		}
		catch (CloneNotSupportedException ex) {
			throw new IllegalStateException(ex);
		}
	}

}
