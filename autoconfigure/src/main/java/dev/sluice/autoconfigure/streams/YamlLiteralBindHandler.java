package dev.sluice.autoconfigure.streams;

import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import dev.sluice.json.internal.TextFiles;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;

import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginProvider;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.io.Resource;

/**
 * Binds the String properties of streams exactly as they are written in YAML. By the time
 * Boot binds application.yml, {@code 007} is 7, {@code 1.10} is 1.1 and {@code no} is
 * false. Boot records each value's line and column, so the text is read again from there.
 */
final class YamlLiteralBindHandler extends AbstractBindHandler {

	private static final ConfigurationPropertyName STREAMS = ConfigurationPropertyName.of("sluice.streams");

	/** For each file, its scalars by line and column. */
	private final Map<Resource, Map<List<Integer>, String>> files = new HashMap<>();

	YamlLiteralBindHandler(BindHandler parent) {
		super(parent);
	}

	@Override
	public @Nullable Object onSuccess(ConfigurationPropertyName name, Bindable<?> target, BindContext context,
			Object result) {
		ConfigurationProperty property = context.getConfigurationProperty();
		boolean interpreted = result instanceof String && STREAMS.isAncestorOf(name) && property != null
				&& wasInterpreted(name, property.getValue());
		String typed = (property != null && interpreted) ? textAt(property.getOrigin()) : null;
		return super.onSuccess(name, target, context, (typed != null) ? typed : result);
	}

	// Boot binds null as an empty String. Only in a processor's options is null a value.
	private static boolean wasInterpreted(ConfigurationPropertyName name, Object value) {
		return !(value instanceof CharSequence text) || (text.isEmpty() && name.getNumberOfElements() > 4
				&& name.getElement(3, ConfigurationPropertyName.Form.UNIFORM).equals("processors"));
	}

	private @Nullable String textAt(@Nullable Origin origin) {
		if (origin instanceof TextResourceOrigin text && text.getResource() != null && text.getLocation() != null) {
			Resource file = text.getResource();
			return !String.valueOf(file.getFilename()).matches("(?i).*\\.ya?ml") ? null
					: this.files.computeIfAbsent(file, YamlLiteralBindHandler::scalars)
						.get(List.of(text.getLocation().getLine(), text.getLocation().getColumn()));
		}
		return (origin instanceof OriginProvider wrapper) ? textAt(wrapper.getOrigin()) : null;
	}

	private static Map<List<Integer>, String> scalars(Resource file) {
		Map<List<Integer>, String> scalars = new HashMap<>();
		for (Event event : new Yaml().parse(new StringReader(TextFiles.read(file::getInputStream)))) {
			if (event instanceof ScalarEvent scalar) {
				// An empty value may share its place with the key after it.
				scalars.putIfAbsent(List.of(event.getStartMark().getLine(), event.getStartMark().getColumn()),
						scalar.getValue());
			}
		}
		return scalars;
	}

}
