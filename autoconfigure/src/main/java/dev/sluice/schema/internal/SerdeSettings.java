package dev.sluice.schema.internal;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;

/**
 * The Kafka client settings that a serializer or deserializer is configured with.
 */
public final class SerdeSettings {

	private final Map<String, ?> configs;

	private final boolean key;

	private final boolean writes;

	public SerdeSettings(Map<String, ?> configs, boolean key, boolean writes) {
		this.configs = configs;
		this.key = key;
		this.writes = writes;
	}

	/**
	 * Names the part of the record that the serde handles.
	 * @return "key" or "value"
	 */
	public String part() {
		return this.key ? "key" : "value";
	}

	public boolean writes() {
		return this.writes;
	}

	/**
	 * Reads a setting of any type as text. It never fails, so no error can quote a
	 * secret.
	 * @param name the setting
	 * @return its text, unless it is missing or blank
	 */
	public Optional<String> text(String name) {
		return Optional.<Object>ofNullable(this.configs.get(name))
			.map(SerdeSettings::asText)
			.filter((text) -> !text.isEmpty());
	}

	/**
	 * Reads all settings whose names have a prefix.
	 * @param prefix the prefix
	 * @return their texts, by the rest of their names
	 */
	public Map<String, String> withPrefix(String prefix) {
		Map<String, String> found = new HashMap<>();
		this.configs.forEach((name, value) -> {
			if (name.startsWith(prefix) && value != null) {
				found.put(name.substring(prefix.length()), asText(value));
			}
		});
		return found;
	}

	public Optional<Boolean> flag(String name) {
		return parse(name, ConfigDef.Type.BOOLEAN).map(Boolean.class::cast);
	}

	public Optional<Integer> number(String name) {
		return parse(name, ConfigDef.Type.INT).map(Integer.class::cast);
	}

	public Optional<Class<?>> type(String name) {
		return parse(name, ConfigDef.Type.CLASS).map((type) -> (Class<?>) type);
	}

	/**
	 * Reads the classes that a deserializer is to read. Confluent's settings name one,
	 * and these may also list several.
	 * @param name the setting, with {@code %s} in place of "key" or "value"
	 * @param derive Confluent's flag that lets the schema pick the class
	 * @return the classes, or none for generic rows
	 */
	public List<Class<?>> rowTypes(String name, String derive) {
		String own = name.formatted(part());
		// The flag is meant for values, and also reaches the deserializer of plain keys.
		if (text(own).isEmpty() && text(name.formatted("value")).isEmpty()) {
			refuse(derive, "A schema never picks a class, so name the classes in " + own, "false");
		}
		if (this.configs.get(own) instanceof Class<?> type) {
			return List.of(type);
		}
		return text(own).stream()
			.flatMap((names) -> Stream.of(names.split(",")))
			.<Class<?>>map((each) -> (Class<?>) ConfigDef.parseType(own, each, ConfigDef.Type.CLASS))
			.toList();
	}

	/**
	 * Reads one of several values. Confluent's classes are not on the class path, so a
	 * class counts by its simple name.
	 * @param <V> what the values stand for
	 * @param name the setting
	 * @param choices the values that are allowed
	 * @return the choice, unless the setting is missing
	 */
	public <V> Optional<V> choice(String name, Map<String, V> choices) {
		return text(name).map((value) -> choices.entrySet()
			.stream()
			.filter((choice) -> matches(value, choice.getKey()))
			.findFirst()
			.orElseThrow(() -> new ConfigException(name, value, "Use one of " + new TreeSet<>(choices.keySet())))
			.getValue());
	}

	/**
	 * Refuses a setting that Confluent's serdes follow and ours do not.
	 * @param name the setting
	 * @param advice what to do instead
	 * @param harmless the values that ask for what happens anyway
	 */
	public void refuse(String name, String advice, String... harmless) {
		if (text(name).filter((value) -> List.of(harmless).stream().noneMatch((each) -> matches(value, each)))
			.isPresent()) {
			throw new ConfigException("The setting " + name + " is not supported"
					+ ((harmless.length > 0) ? " with a value other than " + String.join(" or ", harmless) : "") + ". "
					+ advice);
		}
	}

	private static boolean matches(String value, String choice) {
		return choice.equalsIgnoreCase(value.substring(value.lastIndexOf('.') + 1));
	}

	private static String asText(Object value) {
		if (value instanceof Password password) {
			return password.value();
		}
		if (value instanceof Collection<?> list) {
			return list.stream().map(String::valueOf).collect(Collectors.joining(","));
		}
		return (value instanceof Class<?> type) ? type.getName() : value.toString().strip();
	}

	private Optional<Object> parse(String name, ConfigDef.Type type) {
		return Optional.ofNullable(ConfigDef.parseType(name, this.configs.get(name), type));
	}

}
