package dev.sluice.client.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;

/**
 * Converts between the two forms in which Kafka takes settings.
 */
public final class ConfigMaps {

	private ConfigMaps() {
	}

	public static Map<String, Object> toMap(Properties properties) {
		Map<String, Object> settings = new LinkedHashMap<>();
		// Only this way in sees the defaults of a Properties, but it sees just Strings.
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
