package dev.sluice.client.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;

/**
 * Converts Kafka's settings between {@code Map} and {@code Properties}.
 */
public final class ConfigMaps {

	private ConfigMaps() {
	}

	public static Map<String, Object> toMap(Properties properties) {
		Map<String, Object> settings = new LinkedHashMap<>();
		// stringPropertyNames() includes the defaults of a Properties, but only Strings.
		properties.stringPropertyNames().forEach((name) -> settings.put(name, properties.getProperty(name)));
		properties.forEach((name, value) -> settings.put(name.toString(), value));
		return settings;
	}

	public static Properties toProperties(Map<String, ?> settings) {
		Properties properties = new Properties();
		settings.forEach((name, value) -> {
			if (value != null) {
				properties.put(name, value);
			}
		});
		return properties;
	}

}
