package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

import dev.sluice.client.KafkaAdminClientBuilder;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/**
 * How a source or destination reaches its cluster.
 *
 * @param config the user's client settings
 * @param adminContext adjusts admin clients
 * @param pinnedClusterId the id that the cluster must have
 * @param timeout how long brokers may stay silent, if the user has said
 */
public record Endpoint(Map<String, Object> config, Consumer<KafkaAdminClientBuilder> adminContext,
		@Nullable String pinnedClusterId, @Nullable Duration timeout) {

	@Override
	public String toString() {
		return "Endpoint[" + this.config.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG) + "]";
	}

}
