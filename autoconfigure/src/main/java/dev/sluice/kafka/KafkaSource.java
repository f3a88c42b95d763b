package dev.sluice.kafka;

import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.internal.Require;
import dev.sluice.kafka.internal.DeadLetterTopics;
import dev.sluice.kafka.internal.DeadLetterWriter;
import dev.sluice.kafka.internal.KafkaReader;
import dev.sluice.kafka.internal.Repair;
import dev.sluice.kafka.internal.SourceSettings;

/**
 * Topics as a source, read as a member of a consumer group. Immutable, thread-safe and
 * reusable: each run has a consumer of its own, and starts where the group stopped.
 *
 * @param <T> the type of the rows
 */
public final class KafkaSource<T> extends SourceConnector<T> {

	private final SourceSettings<T> settings;

	/** Set once the cluster has refused the new group protocol. */
	private final AtomicBoolean needsClassicProtocol = new AtomicBoolean();

	KafkaSource(SourceSettings<T> settings) {
		this.settings = settings;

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
		return new Builder<>(new SourceSettings<>(type));
	}

	/**
	 * Starts a source of rows of a generic type.
	 * @param <T> the type of the rows, which the caller vouches for
	 * @param type their type
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Type type) {
		return new Builder<>(new SourceSettings<>(type));
	}

	/**
	 * Starts a source like this one, for instance with another limit.
	 * @return a builder with this source's settings
	 */
	public Builder<T> toBuilder() {
		return new Builder<>(this.settings);
	}

	SourceSettings<T> settings() {
		return this.settings;
	}

	/**
	 * Gives the topics that were named.
	 * @return the topics, or none for a source with a pattern
	 */
	public List<String> topics() {
		return this.settings.topics().names();
	}

	public String groupId() {
		return this.settings.groupId();
	}

	@Override
	public String name() {
		return Objects.requireNonNullElse(this.settings.name(), this.settings.topics().toName());
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		if (groupId().isBlank()) {
			throw new SluiceException("The KafkaSource of " + topics()
					+ " needs a groupId: the group remembers which records have been delivered");
		}
		return KafkaReader.open(this.settings, this.needsClassicProtocol, context);
	}

	@Override
	public List<RunListener> listeners() {
		return this.settings.listeners();
	}

	@Override
	public @Nullable ThreadFactory threadFactory() {
		return this.settings.threadFactory();
	}

	@Override
	public Destination<DeadLetter> deadLetterDestination(@Nullable String topic) {
		return new LetterDestination(deadLetterTopics(topic), this.settings);
	}

	@Override
	public Source<T> deadLetters(@Nullable String topic) {
		return new KafkaSource<>(this.settings.replaying(new Repair.Replay(deadLetterTopics(topic), null)));
	}

	@Override
	public Source<T> deadLetters(@Nullable String topic, Predicate<? super DeadLetter> chosen) {
		return new KafkaSource<>(this.settings.replaying(new Repair.Replay(deadLetterTopics(topic), chosen)));
	}

	@Override
	public Source<T> between(Instant from, Instant until) {
		return new KafkaSource<>(this.settings.backfilling(from, until));
	}

	@Override
	public Source<T> rewoundTo(Instant time) {
		return new KafkaSource<>(this.settings.rewinding(time));
	}

	private DeadLetterTopics deadLetterTopics(@Nullable String named) {
		if (named != null && topics().contains(Require.topic(named))) {
			throw new SluiceException("Topic " + named + " cannot take its own dead letters: name another one.");
		}
		return new DeadLetterTopics(this.settings.topics(), groupId(), named);
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.settings.connection().runtime();
	}

	@Override
	public String toString() {
		return "KafkaSource[topics=" + this.settings.topics() + ", groupId=" + groupId() + "]";
	}

	private record LetterDestination(DeadLetterTopics resource,
			SourceSettings<?> settings) implements DestinationConnector<DeadLetter> {

		@Override
		public Writer<DeadLetter> open(WriteContext context) {
			return new DeadLetterWriter(this.resource, this.settings.deadLetterCustomizer(), context);
		}

	}

	/**
	 * Collects a source's settings. A topic is required, and so is a group unless the
	 * source is only for a {@link LookupTable}.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> extends AbstractSourceBuilder<T> {

		private Builder(SourceSettings<T> settings) {
			super(settings);
		}

		@Override
		Builder<T> self() {
			return this;
		}

	}

}
