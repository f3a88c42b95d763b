package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/**
 * The settings that sources and destinations have in common.
 *
 * @param config the user's client settings
 * @param adminCustomizer adjusts admin clients
 * @param pinnedClusterId the id that the cluster must have
 * @param timeout how long brokers may stay silent, if the user has set it
 * @param explicitMapping the mapper for typed rows, if the user has set one
 */
public record ConnectionSettings(Map<String, Object> config, Consumer<KafkaAdminClientBuilder> adminCustomizer,
		@Nullable String pinnedClusterId, @Nullable Duration timeout, @Nullable JsonMapping explicitMapping) {

	static final ConnectionSettings DEFAULTS = new ConnectionSettings(Map.of(), (builder) -> {
	}, null, null, null);

	JsonMapping mapping() {
		return (this.explicitMapping != null) ? this.explicitMapping : JsonMapping.standard();
	}

	public ConnectionSettings plusConfig(Map<String, ?> more) {
		Map<String, Object> merged = new LinkedHashMap<>(this.config);
		merged.putAll(more);
		return new ConnectionSettings(Collections.unmodifiableMap(merged), this.adminCustomizer, this.pinnedClusterId,
				this.timeout, this.explicitMapping);
	}

	public ConnectionSettings plusAdminCustomizer(Consumer<KafkaAdminClientBuilder> next) {
		return new ConnectionSettings(this.config, this.adminCustomizer.andThen(next), this.pinnedClusterId,
				this.timeout, this.explicitMapping);
	}

	public ConnectionSettings withPinnedClusterId(String id) {
		return new ConnectionSettings(this.config, this.adminCustomizer, id, this.timeout, this.explicitMapping);
	}

	public ConnectionSettings withTimeout(Duration limit) {
		return new ConnectionSettings(this.config, this.adminCustomizer, this.pinnedClusterId, limit,
				this.explicitMapping);
	}

	public ConnectionSettings withMapping(JsonMapping mapping) {
		return new ConnectionSettings(this.config, this.adminCustomizer, this.pinnedClusterId, this.timeout, mapping);
	}

	/** Shows only the address, because the other settings may hold passwords. */
	@Override
	public String toString() {
		return "ConnectionSettings[" + this.config.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG) + "]";
	}

}
