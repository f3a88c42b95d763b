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
public final class StreamsSettings {

	private static final List<String> CLIENT_PREFIXES = List.of(StreamsConfig.PRODUCER_PREFIX,
			StreamsConfig.CONSUMER_PREFIX, StreamsConfig.MAIN_CONSUMER_PREFIX, StreamsConfig.RESTORE_CONSUMER_PREFIX,
			StreamsConfig.GLOBAL_CONSUMER_PREFIX, StreamsConfig.ADMIN_CLIENT_PREFIX);

	private StreamsSettings() {
	}

	public static Properties install(Map<String, ?> given, Plugins plugins) {
		Map<String, Object> settings = new HashMap<>(given);
		extend(settings, plugins, Slot.PRODUCER_INTERCEPTORS, StreamsConfig.PRODUCER_PREFIX, "");
		extend(settings, plugins, Slot.CONSUMER_INTERCEPTORS, StreamsConfig.MAIN_CONSUMER_PREFIX,
				StreamsConfig.CONSUMER_PREFIX, "");
		for (Slot slot : List.of(Slot.REPORTERS, Slot.SASL_LOGIN, Slot.SASL_CLIENT)) {
			plugins.install(settings, slot);
			CLIENT_PREFIXES.stream()
				.map((prefix) -> prefix + slot.key())
				.filter(settings::containsKey)
				.forEach((key) -> plugins.install(settings, slot, key));
		}
		plugins.install(settings, HandlerBridges.DESERIALIZATION, HandlerBridges.PROCESSING, HandlerBridges.PRODUCTION);
		return Settings.toProperties(settings);
	}

	/** Adds to the list in force, under the first prefix, which is the most specific. */
	private static void extend(Map<String, Object> settings, Plugins plugins, Slot slot, String... prefixes) {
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
