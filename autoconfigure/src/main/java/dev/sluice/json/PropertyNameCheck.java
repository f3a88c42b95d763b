package dev.sluice.json;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.json.JsonPath.Step;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape.Property;

/**
 * Refuses an edit of typed rows whose path spells a property differently than the mapper
 * does. A mask on {@code $.cardNumber} would mask nothing once the mapper writes
 * {@code card_number}.
 */
final class PropertyNameCheck {

	private PropertyNameCheck() {
	}

	static void check(JsonPath path, Class<?> rowClass, JsonMapping mapping) {
		JavaType owner = TypeFactory.defaultInstance().constructType(rowClass);
		for (Step step : path.steps()) {
			if (owner.isContainerType()) {
				owner = owner.getContentType();
				continue;
			}
			List<Property> properties = mapping.shapeOf(owner.getRawClass()).properties();
			Property property = properties.stream()
				.filter((each) -> each.name().equals(step.name()))
				.findFirst()
				.orElse(null);
			if (property == null) {
				refuseOtherSpelling(path, step.name(), properties);
			}
			Type type = (property != null) ? typeOf(property.member()) : null;
			if (type == null) {
				return;
			}
			owner = TypeFactory.defaultInstance().resolveMemberType(type, owner.getBindings());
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

	private static @Nullable Type typeOf(@Nullable Member member) {
		if (member instanceof Method getter) {
			return getter.getGenericReturnType();
		}
		return (member instanceof java.lang.reflect.Field field) ? field.getGenericType() : null;
	}

}
