package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sluice.serde.internal.ValueWriter.Kind;
import dev.sluice.serde.internal.ValueWriter.Part;

/**
 * Chooses each type's writer by the serializer that the mapper has for it.
 */
final class ValueWriters {

	private final MapperView mapper;

	private final Map<Type, ValueWriter> known = new HashMap<>();

	ValueWriters(MapperView mapper) {
		this.mapper = mapper;
	}

	ValueWriter of(Type type) throws IllegalAccessException {
		ValueWriter writer = this.known.get(type);
		if (writer != null) {
			return writer;
		}
		Class<?> raw = TypeFactory.rawClass(type);
		Kind kind = kindOf(type, raw);
		List<MapperView.Getter> getters = (kind == Kind.OBJECT) ? this.mapper.gettersOf(raw) : List.of();
		writer = new ValueWriter((getters != null) ? kind : Kind.OTHER, raw, this.mapper.codecOf(type));
		this.known.put(type, writer);
		if (kind == Kind.LIST) {
			writer.parts.add(new Part(new byte[0], MethodHandles.identity(Object.class), false,
					of(((ParameterizedType) type).getActualTypeArguments()[0])));
		}
		for (MapperView.Getter getter : Objects.requireNonNullElse(getters, List.<MapperView.Getter>of())) {
			writer.parts.add(partOf(getter));
		}
		return writer;
	}

	private Kind kindOf(Type type, Class<?> raw) {
		Class<?> serializer = this.mapper.serializerOf(type);
		if (!PlainClasses.isJacksons(serializer)) {
			// It may look at what surrounds its value.
			throw new IllegalArgumentException(type + " has a serializer of its own");
		}
		return switch (serializer.getSimpleName()) {
			case "StringSerializer" -> Kind.STRING;
			case "IntegerSerializer", "LongSerializer", "BooleanSerializer" -> Kind.LITERAL;
			case "NumberSerializer" -> (raw == BigDecimal.class) ? Kind.DECIMAL : Kind.OTHER;
			case "EnumSerializer" -> Kind.ENUM;
			case "IndexedListSerializer", "IndexedStringListSerializer", "CollectionSerializer",
					"StringCollectionSerializer" ->
				(raw == List.class && type instanceof ParameterizedType) ? Kind.LIST : Kind.OTHER;
			case "BeanSerializer", "UnrolledBeanSerializer" ->
				PlainClasses.isPlain(raw, this.mapper) ? Kind.OBJECT : Kind.OTHER;
			default -> Kind.OTHER;
		};
	}

	private Part partOf(MapperView.Getter getter) throws IllegalAccessException {
		((AccessibleObject) getter.member()).setAccessible(true);
		MethodHandle handle = (getter.member() instanceof Field field) ? MethodHandles.lookup().unreflectGetter(field)
				: MethodHandles.lookup().unreflect((Method) getter.member());
		Type type = (getter.member() instanceof Field field) ? field.getGenericType()
				: ((Method) getter.member()).getGenericReturnType();
		if (getter.serializer() != null && getter.serializer() != this.mapper.serializerOf(type)) {
			throw new IllegalArgumentException(getter.name() + " has a serializer of its own");
		}
		return new Part(("\"" + getter.name() + "\":").getBytes(StandardCharsets.UTF_8),
				handle.asType(MethodType.methodType(Object.class, Object.class)), getter.omitsNull(), of(type));
	}

}
