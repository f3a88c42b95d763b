package dev.sluice.autoconfigure.internal;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

import dev.sluice.autoconfigure.SchemaRegistryProperties;
import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.SluiceProperties;

/**
 * Refuses properties under {@code sluice} that nothing would read. The report names the
 * property and never its value, which may be a password.
 */
public final class UnknownProperties {

	/** Keys under {@code sluice} that other auto-configurations bind and check. */
	private static final List<String> BOUND_ELSEWHERE = List.of("streams", "stream-defaults", "networks", "template",
			"simulate", "schema-registry", "jdbc", "operations", "repair");

	private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("sluice");

	private UnknownProperties() {
	}

	public static SluiceProperties bindChecked(Environment environment) {
		check(environment, SluiceProperties.class, (name) -> true);
		return Binder.get(environment).bindOrCreate("sluice", SluiceProperties.class);
	}

	/**
	 * Checks the properties of another record that is bound to {@code sluice}.
	 * @param environment holds the properties
	 * @param type the record; properties outside its components are left alone
	 */
	public static void check(Environment environment, Class<? extends Record> type) {
		List<String> keys = Stream.of(type.getRecordComponents())
			.map((component) -> RelaxedNames.bare(component.getName()))
			.toList();
		check(environment, type, (name) -> keys.contains(name.getElement(1, ConfigurationPropertyName.Form.UNIFORM)));
	}

	private static void check(Environment environment, Class<?> type, Predicate<ConfigurationPropertyName> included) {
		// Boot's filter skips environment variables and system properties, which may be
		// meant for something else.
		UnboundElementsSourceFilter checked = new UnboundElementsSourceFilter();
		for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
			if (checked.apply(source) && source instanceof IterableConfigurationPropertySource names) {
				names.stream()
					.filter(ROOT::isAncestorOf)
					.filter(included)
					.forEach((name) -> check(name, hasValue(source, name), 1, ResolvableType.forClass(type)));
			}
		}
	}

	// An empty map in YAML is a property with an empty value.
	private static boolean hasValue(ConfigurationPropertySource source, ConfigurationPropertyName name) {
		ConfigurationProperty property = source.getConfigurationProperty(name);
		return property != null && !property.getValue().toString().isEmpty();
	}

	private static void check(ConfigurationPropertyName name, boolean hasValue, int index, ResolvableType type) {
		Class<?> owner = type.toClass();
		if (index == name.getNumberOfElements()) {
			if (hasValue && (owner == Map.class || owner.isRecord())) {
				throw new SluiceConfigurationException("The property " + name + " has a single value, but takes keys.",
						"Write each setting as a key of its own below it.");
			}
			return;
		}
		if (owner == List.class) {
			if (!name.getElement(index, ConfigurationPropertyName.Form.UNIFORM).matches("\\d+")) {
				throw unknown(name, name.chop(index) + " takes a list.");
			}
			return;
		}
		if (owner != Map.class) {
			checkKey(name, hasValue, index, owner);
		}
		else if (type.getGeneric(1).toClass().isRecord()) {
			check(name, hasValue, index + 1, type.getGeneric(1));
		}
		else {
			checkKafkaSetting(name, index);
		}
	}

	private static void checkKey(ConfigurationPropertyName name, boolean hasValue, int index, Class<?> owner) {
		String key = name.getElement(index, ConfigurationPropertyName.Form.UNIFORM);
		// Boot's own report on an unknown property would print the value.
		if (owner == SluiceProperties.class && key.equals("schemaregistry")) {
			check(name, hasValue, index + 1, ResolvableType.forClass(SchemaRegistryProperties.class));
			return;
		}
		List<String> known = new ArrayList<>((owner == SluiceProperties.class) ? BOUND_ELSEWHERE : List.of());
		if (known.stream().anyMatch((other) -> RelaxedNames.bare(other).equals(key))) {
			return;
		}
		for (RecordComponent component : owner.isRecord() ? owner.getRecordComponents() : new RecordComponent[0]) {
			if (RelaxedNames.bare(component.getName()).equals(key)) {
				check(name, hasValue, index + 1, ResolvableType.forType(component.getGenericType()));
				return;
			}
			known.add(DataObjectPropertyName.toDashedForm(component.getName()));
		}
		String parent = name.chop(index).toString();
		throw unknown(name,
				RelaxedNames.closest(key, known, 2)
					.map((meant) -> "Did you mean " + parent + "." + meant + "?")
					.orElse(known.isEmpty() ? parent + " takes a single value."
							: parent + " takes " + String.join(", ", new TreeSet<>(known)) + "."));
	}

	/** Refuses a Kafka setting in Boot's spelling. Other near misses get a warning. */
	private static void checkKafkaSetting(ConfigurationPropertyName name, int index) {
		String key = IntStream.range(index, name.getNumberOfElements())
			.mapToObj((i) -> name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL))
			.collect(Collectors.joining("."));
		KafkaSettingNames.sameLetters(key).ifPresent((meant) -> {
			throw unknown(name, "Did you mean Kafka's setting " + meant + "?");
		});
	}

	private static SluiceConfigurationException unknown(ConfigurationPropertyName name, String action) {
		return new SluiceConfigurationException("The property " + name + " is unknown.", action);
	}

}
