package dev.sluice.serde.internal;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import org.jspecify.annotations.Nullable;

/**
 * Checks that nothing changes how a mapper treats a class: no module, mix-in or config
 * override, and no annotation but those that name, order and omit properties.
 */
public final class KnownClasses {

	static final Pattern JACKSON_CLASS = Pattern.compile("(?:com\\.fasterxml|tools)\\.jackson\\.(.*)");

	private static final Set<Type> COLLECTIONS = Set.of(List.class, Set.class, Collection.class);

	private static final Set<String> NAMING_ANNOTATIONS = Set.of("com.fasterxml.jackson.databind.annotation.JsonNaming",
			"tools.jackson.databind.annotation.JsonNaming");

	private KnownClasses() {
	}

	/**
	 * Checks a class with all its supertypes.
	 * @param type the class
	 * @param mapper the mapper
	 * @param handlers finds what modules have registered to read, or else to write, a
	 * class
	 */
	static void check(Class<?> type, MapperView mapper, ModuleHandlers handlers) throws IOException {
		MethodType both = MethodType.methodType(type);
		List<Class<?>> all = Stream.of(both.wrap().returnType(), both.unwrap().returnType(), Object.class)
			.flatMap(KnownClasses::withSupertypes)
			.distinct()
			.toList();
		for (Class<?> each : all) {
			if (mapper.hasOverride(each)) {
				throw new NeedsMapperException(each.getName() + " has a mix-in or a config override");
			}
			if (isJacksons(each) || !mapper.defaultTimeHandlers().containsAll(handlers.of(each))) {
				throw new NeedsMapperException(each.getName() + " has a serializer or deserializer of its own");
			}
			if (!isJdkClass(each)) {
				annotationsIn(each).forEach((annotation) -> check(annotation, type));
			}
		}
		if (type.getPackageName().equals("java.time") && !type.isEnum() && handlers.of(type).isEmpty()) {
			throw new NeedsMapperException("the mapper has no module for " + type.getName());
		}
	}

	private static void check(Annotation annotation, Class<?> owner) {
		if (!isKnown(annotation, owner)) {
			throw new NeedsMapperException(owner.getName() + " uses @" + annotation.annotationType().getSimpleName());
		}
	}

	private static boolean isKnown(Annotation annotation, Class<?> owner) {
		if (annotation instanceof JsonProperty property) {
			return property.access() == JsonProperty.Access.AUTO;
		}
		if (annotation instanceof JsonIgnoreProperties ignored) {
			return ignored.value().length == 0;
		}
		if (annotation instanceof JsonInclude include) {
			return include.value() != JsonInclude.Include.CUSTOM && include.content() != JsonInclude.Include.CUSTOM;
		}
		if (annotation instanceof JsonPropertyOrder order) {
			// On a map, "alphabetic" sorts the entries.
			return !order.alphabetic();
		}
		if (annotation instanceof JsonCreator) {
			return !Enum.class.isAssignableFrom(owner);
		}
		// Jackson's introspectors, the only ones on the list, heed no other annotations.
		Class<?> type = annotation.annotationType();
		return NAMING_ANNOTATIONS.contains(type.getName())
				|| !(isJacksons(type) || type.isAnnotationPresent(JacksonAnnotationsInside.class)
						|| type.getName().equals("java.beans.Transient"));
	}

	private static Stream<Class<?>> withSupertypes(Class<?> type) {
		return Stream.concat(Stream.of(type),
				Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
					.flatMap(KnownClasses::withSupertypes));
	}

	private static Stream<Annotation> annotationsIn(Class<?> type) {
		List<AnnotatedElement> parts = new ArrayList<>(List.of(type.getDeclaredFields()));
		parts.add(type);
		Stream.<Executable[]>of(type.getDeclaredMethods(), type.getDeclaredConstructors())
			.flatMap(Stream::of)
			.forEach((executable) -> {
				parts.add(executable);
				parts.addAll(List.of(executable.getParameters()));
			});
		return parts.stream().flatMap((part) -> Stream.of(part.getDeclaredAnnotations()));
	}

	/** Tells whether a class may be a record or bean, if the mapper treats it as one. */
	static boolean mayBeBean(Class<?> type) {
		boolean inner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
		return !inner && !isJdkClass(type) && !Modifier.isAbstract(type.getModifiers())
				&& !Enum.class.isAssignableFrom(type) && !Throwable.class.isAssignableFrom(type);
	}

	/** Gives the element type of a {@code List}, {@code Set} or {@code Collection}. */
	static @Nullable Type elementOfCollection(Type type) {
		return (type instanceof ParameterizedType generic && COLLECTIONS.contains(generic.getRawType()))
				? generic.getActualTypeArguments()[0] : null;
	}

	/** Gives the value type of a {@code Map} whose keys are strings. */
	static @Nullable Type valueOfMap(Type type) {
		return (type instanceof ParameterizedType generic && generic.getRawType() == Map.class
				&& generic.getActualTypeArguments()[0] == String.class) ? generic.getActualTypeArguments()[1] : null;
	}

	static NeedsMapperException unknown(Type type) {
		return new NeedsMapperException("the type " + type.getTypeName() + " is not on the list");
	}

	public static boolean isJacksons(Class<?> type) {
		return isJacksons(type.getName());
	}

	public static boolean isJacksons(String className) {
		return JACKSON_CLASS.matcher(className).matches();
	}

	public static boolean isJdkClass(Class<?> type) {
		return type.getClassLoader() == null;
	}

	interface ModuleHandlers {

		List<Object> of(Class<?> type) throws IOException;

	}

}
