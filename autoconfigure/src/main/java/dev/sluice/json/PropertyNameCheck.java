package dev.sluice.json;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.List;

import dev.sluice.flow.SluiceException;
import dev.sluice.json.JsonPath.Step;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape.Property;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an edit of typed rows whose path spells a property differently than the mapper
 * does. A mask on {@code $.cardNumber} would mask nothing once the mapper writes
 * {@code card_number}.
 */
final class PropertyNameCheck {

	private PropertyNameCheck() {
	}

	static void check(JsonPath path, Class<?> rowClass, JsonMapping mapping) {
		Class<?> owner = rowClass;
		for (Step step : path.steps()) {
			List<Property> properties = mapping.shapeOf(owner).properties();
			Property property = properties.stream()
				.filter((each) -> each.name().equals(step.name()))
				.findFirst()
				.orElse(null);
			if (property == null) {
				refuseOtherSpelling(path, step.name(), properties);
			}
			owner = (property != null) ? typeOf(property.member()) : null;
			if (owner == null) {
				return;
			}
		}
	}

	private static void refuseOtherSpelling(JsonPath path, String key, List<Property> properties) {
		for (Property property : properties) {
			if (Options.canonical(property.name().replace(".", "")).equals(Options.canonical(key))) {
				throw new SluiceException("A processor edits " + path + ", but the mapper writes " + key + " as "
						+ property.name() + ". Use the mapper's spelling in the path");
			}
		}
	}

	private static @Nullable Class<?> typeOf(@Nullable Member member) {
		if (member instanceof Method getter) {
			return getter.getReturnType();
		}
		return (member instanceof java.lang.reflect.Field field) ? field.getType() : null;
	}

}
