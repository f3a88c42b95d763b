package dev.sluice.client.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

import org.apache.kafka.streams.StreamsConfig;

/**
 * Puts the forwarding classes into the settings of Kafka Streams, where a prefixed
 * setting replaces the less specific ones.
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
		for (PluginType pluginType : List.of(PluginType.REPORTERS, PluginType.SASL_LOGIN, PluginType.SASL_CLIENT)) {
			plugins.install(settings, pluginType);
			CLIENT_PREFIXES.stream()
				.map((prefix) -> prefix + pluginType.key())
				.filter(settings::containsKey)
				.forEach((key) -> plugins.install(settings, pluginType, key));
		}
		plugins.install(settings, ForwardingExceptionHandlers.DESERIALIZATION, ForwardingExceptionHandlers.PROCESSING,
				ForwardingExceptionHandlers.PRODUCTION);
		return ConfigMaps.toProperties(settings);
	}

	/** Extends the list that applies, and stores it under the most specific prefix. */
	private static void extend(Map<String, Object> settings, PluginRegistry plugins, PluginType pluginType,
			String... prefixes) {
		if (plugins.has(pluginType)) {
			String key = prefixes[0] + pluginType.key();
			Stream.of(prefixes)
				.map((prefix) -> settings.get(prefix + pluginType.key()))
				.filter(Objects::nonNull)
				.findFirst()
				.ifPresent((inForce) -> settings.put(key, inForce));
			plugins.install(settings, pluginType, key);
		}
	}

}
