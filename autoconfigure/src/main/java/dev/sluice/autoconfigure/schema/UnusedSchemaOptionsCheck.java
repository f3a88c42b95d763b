package dev.sluice.autoconfigure.schema;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

import dev.sluice.autoconfigure.SluiceConfigurationException;

/**
 * Refuses schema options on a topic of plain JSON. Its rows would be written unframed and
 * unchecked, while the user believes otherwise.
 */
final class UnusedSchemaOptionsCheck {

	private static final List<ConfigurationPropertyName> OWNERS = Stream
		.of("sources", "destinations", "streams", "lookups")
		.map((kind) -> ConfigurationPropertyName.of("sluice." + kind))
		.toList();

	private static final Map<String, String> FORMAT_KEYS = Map.of("schema", "format", "inputschema", "input-format",
			"outputschema", "output-format", "keyschema", "key-format", "inputkeyschema", "input-key-format",
			"outputkeyschema", "output-key-format");

	private UnusedSchemaOptionsCheck() {
	}

	static void refuse(Environment environment) {
		Binder binder = Binder.get(environment);
		for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
			if (source instanceof IterableConfigurationPropertySource names) {
				names.stream()
					.filter((name) -> name.getNumberOfElements() > 4 && OWNERS.contains(name.chop(2)))
					.forEach((name) -> check(name, binder));
			}
		}
	}

	private static void check(ConfigurationPropertyName option, Binder binder) {
		String formatKey = FORMAT_KEYS.get(option.getElement(3, Form.UNIFORM));
		if (formatKey != null) {
			ConfigurationPropertyName format = option.chop(3).append(formatKey);
			if ("json".equals(binder.bind(format, Bindable.of(String.class)).orElse("json"))) {
				throw new SluiceConfigurationException("The property " + option + " has no effect on plain JSON.",
						"Set " + format + " to json-schema, avro or protobuf, or remove the property.");
			}
		}
	}

}
