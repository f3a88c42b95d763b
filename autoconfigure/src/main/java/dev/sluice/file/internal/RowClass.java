package dev.sluice.file.internal;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import org.jspecify.annotations.Nullable;

import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape;

/**
 * What a file must know of the class of its rows.
 *
 * @param name the class's simple name
 * @param properties what can be read into it; none for dynamic rows
 * @param open whether it may take other properties too
 */
record RowClass(String name, List<RowClass.Property> properties, boolean open) {

	private static final Pattern ACCESSOR_PREFIX = Pattern.compile("^(get|is)(?=\\p{Lu})");

	private static final Pattern NOT_SIGNIFICANT = Pattern.compile("[^\\p{L}\\p{N}]");

	static RowClass of(Class<?> type, JsonMapping mapping) {
		JsonShape shape = shapeOf(type, mapping);
		return new RowClass(type.getSimpleName(),
				shape.properties().stream().map((property) -> describe(property, type, mapping)).toList(),
				shape.open());
	}

	static JsonShape shapeOf(Class<?> type, JsonMapping mapping) {
		boolean dynamic = type == String.class || type == byte[].class || JsonNode.class.isAssignableFrom(type)
				|| type.getName().startsWith("tools.jackson.");
		return dynamic ? new JsonShape(null, List.of(), List.of(), true) : mapping.shapeOf(type);
	}

	private static Property describe(JsonShape.Property property, Class<?> owner, JsonMapping mapping) {
		Member member = property.member();
		Field field = fieldOf(owner,
				(member != null) ? ACCESSOR_PREFIX.matcher(member.getName()).replaceFirst("") : property.name());
		List<AnnotatedElement> declarations = new ArrayList<>();
		if (field != null) {
			declarations.addAll(List.of(field, field.getAnnotatedType()));
		}
		if (member instanceof AnnotatedElement element) {
			declarations.add(element);
		}
		List<String> names = new ArrayList<>(List.of(property.name()));
		boolean nullable = false;
		for (AnnotatedElement declaration : declarations) {
			for (Annotation annotation : declaration.getAnnotations()) {
				nullable |= annotation.annotationType().getSimpleName().equals("Nullable");
				if (annotation instanceof JsonAlias alias) {
					names.addAll(List.of(alias.value()));
				}
			}
		}
		Type declared = (member instanceof Method getter) ? getter.getGenericReturnType()
				: (field != null) ? field.getGenericType() : Object.class;
		boolean optional = declared instanceof ParameterizedType generic && generic.getRawType() == Optional.class;
		Class<?> type = TypeFactory
			.rawClass(optional ? ((ParameterizedType) declared).getActualTypeArguments()[0] : declared);
		// A getter without a field computes its value, which no file has to give.
		boolean computed = field == null && member != null;
		return new Property(property.name(), names.stream().map(RowClass::normalize).collect(Collectors.toSet()), type,
				(member != null) ? shapeOf(type, mapping) : null, !nullable && !optional && !computed, computed);
	}

	private static @Nullable Field fieldOf(Class<?> owner, String name) {
		return Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
			.flatMap((type) -> Stream.of(type.getDeclaredFields()))
			.filter((field) -> !Modifier.isStatic(field.getModifiers()))
			.filter((field) -> Set.of(normalize(name), "is" + normalize(name)).contains(normalize(field.getName())))
			.min(Comparator.comparing((field) -> field.getName().length()))
			.orElse(null);
	}

	/** Makes {@code Customer ID}, {@code customer_id} and {@code customerId} the same. */
	static String normalize(String name) {
		return NOT_SIGNIFICANT.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
			.replaceAll("")
			.toLowerCase(Locale.ROOT);
	}

	boolean isTyped() {
		return !this.properties.isEmpty();
	}

	boolean declares(String name) {
		return propertyFor(name) != null;
	}

	@Nullable Property propertyFor(String column) {
		String wanted = normalize(column);
		return this.properties.stream()
			.filter((property) -> property.columnNames().contains(wanted))
			.min(Comparator.comparing((property) -> !property.name().equals(column)))
			.orElse(null);
	}

	/**
	 * One property.
	 *
	 * @param name its name in JSON
	 * @param columnNames the normalized names that its column may have
	 * @param type its class, without any {@code Optional} around it
	 * @param shape that class's JSON, or {@code null} if annotations give it another form
	 * @param required whether a file must have a column for it
	 * @param computed whether it has no field
	 */
	record Property(String name, Set<String> columnNames, Class<?> type, @Nullable JsonShape shape, boolean required,
			boolean computed) {
	}

}
