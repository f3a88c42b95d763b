package dev.sluice.client.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

import org.apache.kafka.streams.StreamsConfig;

/**
 * Names the bridges in the settings of Kafka Streams, where a prefixed setting replaces
 * the less specific ones.
 */
public final class StreamsPluginConfig {

	private static final List<String> CLIENT_PREFIXES = List.of(StreamsConfig.PRODUCER_PREFIX,
			StreamsConfig.CONSUMER_PREFIX, StreamsConfig.MAIN_CONSUMER_PREFIX, StreamsConfig.RESTORE_CONSUMER_PREFIX,
			StreamsConfig.GLOBAL_CONSUMER_PREFIX, StreamsConfig.ADMIN_CLIENT_PREFIX);

	private StreamsPluginConfig() {
	}

	public static Properties install(Map<String, ?> given, PluginRegistry plugins) {
		Map<String, Object> settings = new HashMap<>(given);
		extend(settings, plugins, PluginType.PRODUCER_INTERCEPTORS, StreamsConfig.PRODUCER_PREFIX, "");
		extend(settings, plugins, PluginType.CONSUMER_INTERCEPTORS, StreamsConfig.MAIN_CONSUMER_PREFIX,
				StreamsConfig.CONSUMER_PREFIX, "");
		for (PluginType slot : List.of(PluginType.REPORTERS, PluginType.SASL_LOGIN, PluginType.SASL_CLIENT)) {
			plugins.install(settings, slot);
			CLIENT_PREFIXES.stream()
				.map((prefix) -> prefix + slot.key())
				.filter(settings::containsKey)
				.forEach((key) -> plugins.install(settings, slot, key));
		}
		plugins.install(settings, ForwardingExceptionHandlers.DESERIALIZATION, ForwardingExceptionHandlers.PROCESSING,
				ForwardingExceptionHandlers.PRODUCTION);
		return ConfigMaps.toProperties(settings);
	}

	/** Adds to the list in force, under the first prefix, which is the most specific. */
	private static void extend(Map<String, Object> settings, PluginRegistry plugins, PluginType slot,
			String... prefixes) {
		if (plugins.has(slot)) {
			String key = prefixes[0] + slot.key();
			Stream.of(prefixes)
				.map((prefix) -> settings.get(prefix + slot.key()))
				.filter(Objects::nonNull)
				.findFirst()
				.ifPresent((inForce) -> settings.put(key, inForce));
			plugins.install(settings, slot, key);
		}
	}

}
