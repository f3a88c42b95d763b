package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.RunContext;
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
 * @param runtime the runtime that owns the runs, if the user has set one
 */
public record ConnectionSettings(Map<String, Object> config, Consumer<KafkaAdminClientBuilder> adminCustomizer,
		@Nullable String pinnedClusterId, @Nullable Duration timeout, @Nullable JsonMapping explicitMapping,
		@Nullable SluiceRuntime runtime) {

	static final ConnectionSettings DEFAULTS = new ConnectionSettings(Map.of(), ClientSettings.noCustomizer(), null,
			null, null, null);

	JsonMapping mapping(RunContext context) {
		return (this.explicitMapping != null) ? this.explicitMapping : context.mapping();
	}

	public ConnectionSettings plusConfig(Map<String, ?> more) {
		Map<String, Object> merged = new LinkedHashMap<>(this.config);
		merged.putAll(more);
		return new ConnectionSettings(Collections.unmodifiableMap(merged),
				ClientSettings.overriding(this.adminCustomizer, () -> ClientSettings.connectionOf(more)),
				this.pinnedClusterId, this.timeout, this.explicitMapping, this.runtime);
	}

	public ConnectionSettings plusAdminCustomizer(Consumer<KafkaAdminClientBuilder> next) {
		return new ConnectionSettings(this.config, this.adminCustomizer.andThen(next), this.pinnedClusterId,
				this.timeout, this.explicitMapping, this.runtime);
	}

	public ConnectionSettings withPinnedClusterId(String id) {
		return new ConnectionSettings(this.config, this.adminCustomizer, id, this.timeout, this.explicitMapping,
				this.runtime);
	}

	public ConnectionSettings withTimeout(Duration limit) {
		return new ConnectionSettings(this.config, this.adminCustomizer, this.pinnedClusterId, limit,
				this.explicitMapping, this.runtime);
	}

	public ConnectionSettings withMapping(JsonMapping mapping) {
		return new ConnectionSettings(this.config, this.adminCustomizer, this.pinnedClusterId, this.timeout, mapping,
				this.runtime);
	}

	public ConnectionSettings withRuntime(SluiceRuntime owner) {
		return new ConnectionSettings(this.config, this.adminCustomizer, this.pinnedClusterId, this.timeout,
				this.explicitMapping, owner);
	}

	/** Shows only the address, because the other settings may hold passwords. */
	@Override
	public String toString() {
		return "ConnectionSettings[" + this.config.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG) + "]";
	}

}
