package dev.sluice.kafka;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.flow.internal.Require;
import dev.sluice.kafka.internal.Endpoint;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * The settings that sources and destinations share.
 *
 * @param <B> the builder's own type
 */
public abstract class EndpointBuilder<B extends EndpointBuilder<B>> {

	private final Map<String, Object> config = new LinkedHashMap<>();

	private Consumer<KafkaAdminClientBuilder> adminContext = (builder) -> {
	};

	private @Nullable String clusterId;

	private @Nullable Duration timeout;

	private @Nullable JsonMapping mapping;

	EndpointBuilder() {
	}

	/**
	 * Adds Kafka client settings. They win over Sluice's defaults and earlier calls.
	 * @param config the settings, {@code bootstrap.servers} among them
	 * @return this builder
	 */
	public B config(Map<String, ?> config) {
		this.config.putAll(config);
		return self();
	}

	public B config(Properties config) {
		return config(new KafkaAdminClientBuilder(config).properties());
	}

	/**
	 * Chooses the mapper for typed rows.
	 * @param mapping by default {@link JsonMapping#standard()}
	 * @return this builder
	 */
	public B mapping(JsonMapping mapping) {
		this.mapping = mapping;
		return self();
	}

	/**
	 * Pins the cluster: a run that reaches another one fails before it reads or writes.
	 * @param clusterId the id that the cluster must have
	 * @return this builder
	 */
	public B clusterId(String clusterId) {
		this.clusterId = Require.text(clusterId, "clusterId");
		return self();
	}

	/**
	 * Sets how long the brokers may stay silent before the run fails or reconnects.
	 * @param timeout by default 30 seconds, and Kafka's two minutes for a write
	 * @return this builder
	 */
	public B timeout(Duration timeout) {
		this.timeout = Require.positive(timeout, "timeout");
		return self();
	}

	/**
	 * Adjusts the admin client that some runs need for a moment. It starts from the
	 * consumer's or producer's settings. Calls add up.
	 * @param context gets each new builder
	 * @return this builder
	 */
	public B adminContext(Consumer<KafkaAdminClientBuilder> context) {
		this.adminContext = this.adminContext.andThen(context);
		return self();
	}

	final Endpoint endpoint() {
		return new Endpoint(Collections.unmodifiableMap(new LinkedHashMap<>(this.config)), this.adminContext,
				this.clusterId, this.timeout);
	}

	final JsonMapping mapping() {
		return (this.mapping != null) ? this.mapping : JsonMapping.standard();
	}

	final void copyFrom(EndpointBuilder<B> other) {
		this.config.putAll(other.config);
		this.adminContext = other.adminContext;
		this.clusterId = other.clusterId;
		this.timeout = other.timeout;
		this.mapping = other.mapping;
	}

	static String topicName(@Nullable String topic) {
		if (!Require.text(topic, "topic").matches("[a-zA-Z0-9._-]{1,249}")) {
			throw new IllegalArgumentException("Topic \"" + topic
					+ "\" is not a name that Kafka allows: use up to 249 letters, digits, '.', '_' and '-'");
		}
		return Objects.requireNonNull(topic);
	}

	abstract B self();

}
