package dev.sluice.serde.internal;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import org.jspecify.annotations.Nullable;

/**
 * Builds the readers for a class and for every type in it, or throws
 * {@link NeedsMapperException} at the first that is not on the list.
 */
final class ValueReaders {

	private static final Map<Class<?>, Supplier<Collection<@Nullable Object>>> COLLECTIONS = Map.of(ArrayList.class,
			ArrayList::new, HashSet.class, HashSet::new, LinkedHashSet.class, LinkedHashSet::new);

	private final MapperView mapper;

	private final MapperSettings settings;

	private final Map<Class<?>, ValueReader> beans = new HashMap<>();

	ValueReaders(MapperView mapper, MapperSettings settings) {
		this.mapper = mapper;
		this.settings = settings;
	}

	private ValueReader of(Type type) throws IOException, IllegalAccessException {
		Type elements = KnownClasses.elementOfCollection(type);
		if (elements != null) {
			ValueReader reader = of(elements);
			return new ValueReader.OfCollection(
					Objects.requireNonNull(COLLECTIONS.get(containerClass(type, "[]", COLLECTIONS.keySet()))), reader);
		}
		Type values = KnownClasses.valueOfMap(type);
		if (values != null) {
			ValueReader reader = of(values);
			containerClass(type, "{}", Set.of(LinkedHashMap.class));
			return new ValueReader.OfMap(reader);
		}
		if (type instanceof Class<?> raw) {
			return KnownClasses.mayBeBean(raw) ? bean(raw) : scalar(raw);
		}
		throw KnownClasses.unknown(type);
	}

	private void check(Class<?> type) throws IOException {
		KnownClasses.check(type, this.mapper, this.mapper::moduleDeserializers);
	}

	/** Asks the mapper which class it creates for an interface such as {@code List}. */
	private Class<?> containerClass(Type type, String empty, Set<Class<?>> known) throws IOException {
		check(TypeFactory.rawClass(type));
		Class<?> created = Objects
			.requireNonNull(this.mapper.codecOf(type).read(empty.getBytes(StandardCharsets.UTF_8)))
			.getClass();
		if (!known.contains(created)) {
			throw KnownClasses.unknown(created);
		}
		check(created);
		return created;
	}

	private ValueReader scalar(Class<?> type) throws IOException {
		check(type);
		Class<?> wrapper = MethodType.methodType(type).wrap().returnType();
		if (wrapper == String.class) {
			return new ValueReader.OfString();
		}
		if (wrapper == Boolean.class) {
			return new ValueReader.OfBoolean();
		}
		for (NumberReader.Kind kind : NumberReader.Kind.values()) {
			if (kind.type == wrapper) {
				return new NumberReader(kind, this.mapper.convertsNumbers(type, kind.isInteger())
						&& this.mapper.convertsNumbers(wrapper, kind.isInteger()));
			}
		}
		return new ValueReader.OfParsed(
				type.isEnum() ? constantsOf(type)::get : StringFormat.forReading(type, this.settings).parse());
	}

	/** Asks the mapper which constant each of the likely texts stands for. */
	private Map<String, Object> constantsOf(Class<?> type) {
		JsonCodec<Object> codec = this.mapper.codecOf(type);
		JsonCodec<Object> strings = this.mapper.codecOf(String.class);
		Map<String, Object> constants = new HashMap<>();
		for (Object constant : type.getEnumConstants()) {
			String name = ((Enum<?>) constant).name();
			String written = Objects.toString(strings.read(codec.write(constant)));
			for (String text : new HashSet<>(List.of(written, name, name.toLowerCase(Locale.ROOT)))) {
				constants.compute(text, (key, old) -> readOrNull(codec, strings.write(key)));
			}
		}
		return constants;
	}

	private static @Nullable Object readOrNull(JsonCodec<Object> codec, byte[] json) {
		try {
			return codec.read(json);
		}
		catch (JsonException ex) {
			return null;
		}
	}

	ValueReader bean(Class<?> type) throws IOException, IllegalAccessException {
		ValueReader known = this.beans.get(type);
		if (known != null) {
			return known;
		}
		check(type);
		MapperView.Creation creation = this.mapper.creationOf(type);
		if (creation == null || creation.constructor().getDeclaringClass() != type || !takesAllOrNone(creation)) {
			throw new NeedsMapperException(
					type.getName() + " is not filled by its constructor alone, or by setters " + "and fields alone");
		}
		BeanReader reader = new BeanReader(creation.constructor(),
				!this.settings.isEnabled("FAIL_ON_UNKNOWN_PROPERTIES")
						&& !this.settings.isEnabled("FAIL_ON_IGNORED_PROPERTIES"));
		this.beans.put(type, reader);
		for (MapperView.Property property : creation.properties()) {
			Type propertyType = typeOf(property, creation.constructor());
			reader.add(property, of(propertyType), nullValueOf(TypeFactory.rawClass(propertyType)));
		}
		return reader;
	}

	private static boolean takesAllOrNone(MapperView.Creation creation) {
		int parameters = creation.constructor().getParameterCount();
		long taken = creation.properties().stream().filter((property) -> property.index() >= 0).count();
		return taken == parameters && (parameters == 0 || creation.properties().size() == parameters);
	}

	private static Type typeOf(MapperView.Property property, Constructor<?> constructor) {
		if (property.member() instanceof Field field) {
			return field.getGenericType();
		}
		return (property.member() instanceof Method setter) ? setter.getGenericParameterTypes()[0]
				: constructor.getParameters()[property.index()].getParameterizedType();
	}

	/**
	 * Gives the value of a property that is null or missing. A primitive that gets
	 * {@code null} makes the constructor or setter call fail, so the mapper decides.
	 */
	private @Nullable Object nullValueOf(Class<?> type) {
		return (type.isPrimitive() && !this.settings.isEnabled("FAIL_ON_NULL_FOR_PRIMITIVES"))
				? Array.get(Array.newInstance(type, 1), 0) : null;
	}

}
