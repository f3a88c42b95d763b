package dev.sluice.jdbc;

import java.beans.PropertyDescriptor;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape;

/**
 * Reads a record's component, a bean's property or a public field.
 */
final class PropertyAccessor implements Parameter.Accessor {

	private final Class<?> type;

	private final String name;

	private final Member member;

	private final JsonMapping mapping;

	private final SingletonSupplier<String> jsonName = SingletonSupplier.of(this::findJsonName);

	private PropertyAccessor(Class<?> type, String name, Member member, JsonMapping mapping) {
		this.type = type;
		this.name = name;
		this.member = member;
		this.mapping = mapping;
		((AccessibleObject) member).trySetAccessible();
	}

	/** Finds a property by its name in Java, or else by the name that the mapper uses. */
	static @Nullable PropertyAccessor find(Class<?> type, String name, JsonMapping mapping) {
		Member member = javaMember(type, name);
		if (member == null && ValueConverter.isApplicationClass(type)) {
			member = mapping.shapeOf(type)
				.properties()
				.stream()
				.filter((property) -> property.name().equals(name))
				.flatMap((property) -> Stream.ofNullable(property.member()))
				.findFirst()
				.orElse(null);
		}
		return (member != null) ? new PropertyAccessor(type, name, member, mapping) : null;
	}

	private static @Nullable Member javaMember(Class<?> type, String name) {
		PropertyDescriptor property = BeanUtils.getPropertyDescriptor(type, name);
		Method getter = (property != null) ? property.getReadMethod() : ReflectionUtils.findMethod(type, name);
		if (getter != null) {
			return getter;
		}
		Field field = ReflectionUtils.findField(type, name);
		return (field != null && Modifier.isPublic(field.getModifiers())) ? field : null;
	}

	@Override
	public @Nullable Object read(Object owner) {
		return (this.member instanceof Method getter) ? ReflectionUtils.invokeMethod(getter, owner)
				: ReflectionUtils.getField((Field) this.member, owner);
	}

	/**
	 * Returns the property as it stands in its owner's JSON, so that the annotations on
	 * the property apply too, such as a serializer that masks a list's elements.
	 * @param value the property's value, which is returned if the mapper omits it
	 */
	Object readAsJson(Object owner, Object value) {
		JsonNode tree = ValueConverter.toTree(owner, this.mapping);
		String wanted = this.jsonName.obtain();
		if (tree.has(wanted)) {
			return tree.get(wanted);
		}
		// A naming strategy changes only case and separators.
		for (Map.Entry<String, JsonNode> field : tree.properties()) {
			if (letters(field.getKey()).equals(letters(wanted))) {
				return field.getValue();
			}
		}
		return value;
	}

	private String findJsonName() {
		Member field = ReflectionUtils.findField(this.type, this.name);
		for (JsonShape.Property property : this.mapping.shapeOf(this.type).properties()) {
			if (this.member.equals(property.member()) || (field != null && field.equals(property.member()))) {
				return property.name();
			}
		}
		// The shape gives no member for a property that has a serializer of its own.
		return Stream.concat(Stream.of(this.member), Stream.ofNullable(field))
			.map((annotated) -> ((AccessibleObject) annotated).getAnnotation(JsonProperty.class))
			.filter(Objects::nonNull)
			.map(JsonProperty::value)
			.filter((explicit) -> !explicit.isEmpty())
			.findFirst()
			.orElse(this.name);
	}

	/** Returns what is left of a name without its case style. */
	static String letters(String name) {
		return name.replace("_", "").replace("-", "").replace(".", "").replace(" ", "").toLowerCase(Locale.ROOT);
	}

}
