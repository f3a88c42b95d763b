package dev.sluice.schema.internal;

import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

import org.apache.kafka.common.config.ConfigException;

/**
 * Answers questions about the declared type of rows.
 */
public final class RowTypes {

	private RowTypes() {
	}

	public static Class<?> raw(Type type) {
		if (type instanceof ParameterizedType generic) {
			return raw(generic.getRawType());
		}
		return (type instanceof Class<?> plain) ? plain : Object.class;
	}

	/**
	 * Lists the classes that rows may have.
	 * @param declared the declared type
	 * @param listed the subtypes that the user named
	 * @return the concrete classes among those, the declared type and its permitted
	 * subclasses
	 */
	public static List<Class<?>> concreteClasses(Class<?> declared, List<Class<?>> listed) {
		for (Class<?> each : listed) {
			if (!declared.isAssignableFrom(each)) {
				throw new ConfigException(each.getName() + " is listed in types, and is not a " + declared.getName());
			}
		}
		return Stream.concat(Stream.of(declared), listed.stream()).flatMap(RowTypes::concrete).distinct().toList();
	}

	private static Stream<Class<?>> concrete(Class<?> type) {
		// An enum is sealed if a constant has a body, but that body is no type of row.
		if (type.isSealed() && !type.isEnum()) {
			return Stream.of(type.getPermittedSubclasses()).flatMap(RowTypes::concrete);
		}
		return (type == Object.class || Modifier.isAbstract(type.getModifiers())) ? Stream.of() : Stream.of(type);
	}

}
