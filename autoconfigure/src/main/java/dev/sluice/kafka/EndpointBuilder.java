package dev.sluice.kafka;

import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.internal.Require;
import dev.sluice.kafka.internal.ConnectionSettings;
import dev.sluice.serde.JsonMapping;

/**
 * The builder methods that sources and destinations have in common.
 *
 * @param <B> the builder's own type
 */
public abstract class EndpointBuilder<B extends EndpointBuilder<B>> {

	EndpointBuilder() {
	}

	/**
	 * Adds Kafka client settings. They win over Sluice's defaults and earlier calls.
	 * @param config the settings, {@code bootstrap.servers} among them
	 * @return this builder
	 */
	public abstract B config(Map<String, ?> config);

	public B config(Properties config) {
		return config(new KafkaAdminClientBuilder(config).properties());
	}

	/**
	 * Chooses the mapper for typed rows.
	 * @param mapping by default the application's, which is
	 * {@link JsonMapping#standard()} without Spring
	 * @return this builder
	 */
	public B mapping(JsonMapping mapping) {
		return connection(connection().withMapping(mapping));
	}

	/**
	 * Names the runtime that owns the runs, and gives them its listeners and mapper.
	 * @param runtime by default {@link SluiceRuntime#current()}
	 * @return this builder
	 */
	public B runtime(SluiceRuntime runtime) {
		return connection(connection().withRuntime(runtime));
	}

	/**
	 * Pins the cluster: a run that reaches another one fails before it reads or writes.
	 * @param clusterId the id that the cluster must have
	 * @return this builder
	 */
	public B clusterId(String clusterId) {
		return connection(connection().withPinnedClusterId(Require.text(clusterId, "clusterId")));
	}

	/**
	 * Sets how long the brokers may stay silent before the run fails or reconnects.
	 * @param timeout by default 30 seconds, and Kafka's two minutes for a write
	 * @return this builder
	 */
	public B timeout(Duration timeout) {
		return connection(connection().withTimeout(Require.positive(timeout, "timeout")));
	}

	/**
	 * Adjusts the admin client with which a run describes topics and groups. It starts
	 * from the consumer's or producer's settings. Calls add up.
	 * @param context gets each new builder
	 * @return this builder
	 */
	public B adminContext(Consumer<KafkaAdminClientBuilder> context) {
		return connection(connection().plusAdminCustomizer(context));
	}

	abstract ConnectionSettings connection();

	abstract B connection(ConnectionSettings changed);

}
