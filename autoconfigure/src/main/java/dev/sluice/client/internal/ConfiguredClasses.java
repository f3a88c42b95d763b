package dev.sluice.client.internal;

import java.util.List;
import java.util.Map;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the class names in a setting into plug-ins, parsing them as Kafka does.
 */
final class ConfiguredClasses {

	private ConfiguredClasses() {
	}

	static List<Plugin<Object>> plugins(Map<String, ?> settings, PluginType pluginType, String key) {
		Object value = resolved(settings, key);
		if (value == null) {
			return List.of();
		}
		List<?> entries = (pluginType.list() && !(value instanceof Class))
				? (List<?>) ConfigDef.parseType(key, value, ConfigDef.Type.LIST) : List.of(value);
		return entries.stream()
			.<Class<?>>map((entry) -> (Class<?>) ConfigDef.parseType(key, entry, ConfigDef.Type.CLASS))
			.distinct()
			.map((named) -> Plugin.<Object>factory(() -> create(key, named, pluginType.pluginInterface())))
			.toList();
	}

	private static @Nullable Object resolved(Map<String, ?> settings, String key) {
		Object value = settings.get(key);
		return (value instanceof String text && text.contains("${"))
				? new AbstractConfig(new ConfigDef(), settings, false).originals().get(key) : value;
	}

	private static <T> T create(String key, Class<?> named, Class<T> type) {
		if (!type.isAssignableFrom(named)) {
			throw new ConfigException(key, named.getName(), "It is not a " + type.getSimpleName());
		}
		try {
			return type.cast(named.getDeclaredConstructor().newInstance());
		}
		catch (ReflectiveOperationException ex) {
			throw new KafkaException("Could not create " + named.getName() + ", named in " + key
					+ ", through a public constructor without arguments", ex);
		}
	}

}
