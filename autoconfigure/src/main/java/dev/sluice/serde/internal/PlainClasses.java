package dev.sluice.serde.internal;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import org.jspecify.annotations.Nullable;

/**
 * Tells classes on which nothing changes how they are read and written, but for
 * properties' names.
 */
public final class PlainClasses {

	private static final Set<String> INTROSPECTORS = Set.of("JacksonAnnotationIntrospector",
			"ParameterNamesAnnotationIntrospector");

	private static final Set<Type> COLLECTIONS = Set.of(List.class, Set.class, Collection.class);

	private PlainClasses() {
	}

	static boolean isPlain(Class<?> type, MapperView mapper) {
		boolean inner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
		return !inner && !Throwable.class.isAssignableFrom(type)
				&& lineOf(type).allMatch(
						(each) -> !mapper.hasMixIn(each) && (each.isInterface() || each.getTypeParameters().length == 0)
								&& partsOf(each).flatMap((part) -> Stream.of(part.getDeclaredAnnotations()))
									.allMatch(PlainClasses::isHarmless));
	}

	/** Gives the elements' type if the type is one of the usual collections. */
	static @Nullable Type elementOfCollection(Type type) {
		return (type instanceof ParameterizedType generic && COLLECTIONS.contains(generic.getRawType()))
				? generic.getActualTypeArguments()[0] : null;
	}

	/** Gives the values' type if the type is a map whose keys pass as they are. */
	static @Nullable Type valueOfMap(Type type, MapperView mapper) {
		return (type instanceof ParameterizedType generic && generic.getRawType() == Map.class
				&& generic.getActualTypeArguments()[0] == String.class && mapper.leavesKeysAlone()
				&& Stream.of(Map.class, HashMap.class, LinkedHashMap.class).noneMatch(mapper::hasMixIn))
						? generic.getActualTypeArguments()[1] : null;
	}

	private static Stream<Class<?>> lineOf(Class<?> type) {
		return Stream.concat(Stream.of(type),
				Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
					.flatMap(PlainClasses::lineOf));
	}

	private static Stream<AnnotatedElement> partsOf(Class<?> type) {
		List<AnnotatedElement> parts = new ArrayList<>(List.of(type.getDeclaredFields()));
		parts.add(type);
		Stream.<Executable[]>of(type.getDeclaredMethods(), type.getDeclaredConstructors())
			.flatMap(Stream::of)
			.forEach((executable) -> {
				parts.add(executable);
				parts.addAll(List.of(executable.getParameters()));
			});
		return parts.stream();
	}

	private static boolean isHarmless(Annotation annotation) {
		if (annotation instanceof JsonProperty property) {
			return property.access() == JsonProperty.Access.AUTO;
		}
		if (annotation instanceof JsonIgnoreProperties ignored) {
			return ignored.value().length == 0;
		}
		if (annotation instanceof JsonInclude include) {
			return omitsOnlyNull(JsonInclude.Value.from(include));
		}
		Class<?> type = annotation.annotationType();
		return annotation instanceof JsonCreator || annotation instanceof JsonPropertyOrder
				|| !(isJacksons(type) || type.isAnnotationPresent(JacksonAnnotationsInside.class));
	}

	public static boolean omitsOnlyNull(JsonInclude.Value inclusion) {
		Set<JsonInclude.Include> plain = Set.of(JsonInclude.Include.USE_DEFAULTS, JsonInclude.Include.ALWAYS,
				JsonInclude.Include.NON_NULL);
		return plain.contains(inclusion.getValueInclusion()) && plain.contains(inclusion.getContentInclusion());
	}

	/**
	 * Tells the JDK's containers from those that may have fields or a serializer of their
	 * own.
	 * @param type a container's class
	 * @return whether it is the JDK's
	 */
	public static boolean isTheJdks(Class<?> type) {
		return type.getClassLoader() == null;
	}

	public static boolean isJacksons(Class<?> type) {
		return type.getName().matches("(com\\.fasterxml|tools)\\.jackson\\.(annotation|databind|datatype)\\..*");
	}

	/**
	 * Says whether a mapper heeds only the annotations that are checked here.
	 * @param introspectors its annotation introspectors
	 * @return whether all are Jackson's standard ones
	 */
	public static boolean areStandard(Collection<?> introspectors) {
		return introspectors.stream().allMatch((each) -> INTROSPECTORS.contains(each.getClass().getSimpleName()));
	}

}
