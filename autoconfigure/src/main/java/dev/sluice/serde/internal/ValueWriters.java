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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import com.fasterxml.jackson.databind.type.TypeFactory;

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
		if (writer == null) {
			writer = create(type);
			this.known.put(type, writer);
		}
		return writer;
	}

	private ValueWriter create(Type type) throws IllegalAccessException {
		Class<?> serializer = this.mapper.serializerOf(type);
		if (!PlainClasses.isJacksons(serializer)) {
			// It may look at what surrounds its value.
			throw new IllegalArgumentException(type + " has a serializer of its own");
		}
		Class<?> raw = TypeFactory.rawClass(type);
		ValueWriter.OfMapper otherwise = new ValueWriter.OfMapper(this.mapper.codecOf(type));
		return switch (serializer.getSimpleName()) {
			case "StringSerializer" -> new ValueWriter.OfString(otherwise);
			case "IntegerSerializer", "LongSerializer" -> new ValueWriter.OfWhole();
			case "NumberSerializer" -> (raw == BigDecimal.class) ? new ValueWriter.OfDecimal(otherwise) : otherwise;
			case "EnumSerializer", "BooleanSerializer" ->
				new ValueWriter.OfConstant(otherwise.mapper(), new ConcurrentHashMap<>());
			case "IndexedListSerializer", "IndexedStringListSerializer", "CollectionSerializer",
					"StringCollectionSerializer" ->
				(raw == List.class && type instanceof ParameterizedType list)
						? new ValueWriter.OfList(new Place(null, false, of(list.getActualTypeArguments()[0])))
						: otherwise;
			case "BeanSerializer", "UnrolledBeanSerializer" -> bean(type, raw, otherwise);
			default -> otherwise;
		};
	}

	private ValueWriter bean(Type type, Class<?> raw, ValueWriter.OfMapper otherwise) throws IllegalAccessException {
		List<MapperView.Getter> getters = PlainClasses.isPlain(raw, this.mapper) ? this.mapper.gettersOf(raw) : null;
		if (getters == null) {
			return otherwise;
		}
		BeanWriter writer = new BeanWriter(raw, otherwise);
		this.known.put(type, writer);
		List<BeanWriter.Property> properties = new ArrayList<>();
		for (MapperView.Getter getter : getters) {
			properties.add(propertyOf(getter));
		}
		writer.add(properties);
		return writer;
	}

	private BeanWriter.Property propertyOf(MapperView.Getter getter) throws IllegalAccessException {
		((AccessibleObject) getter.member()).setAccessible(true);
		MethodHandle handle = (getter.member() instanceof Field field) ? MethodHandles.lookup().unreflectGetter(field)
				: MethodHandles.lookup().unreflect((Method) getter.member());
		Type type = (getter.member() instanceof Field field) ? field.getGenericType()
				: ((Method) getter.member()).getGenericReturnType();
		if (getter.serializer() != null && getter.serializer() != this.mapper.serializerOf(type)) {
			throw new IllegalArgumentException(getter.name() + " has a serializer of its own");
		}
		return new BeanWriter.Property(handle.asType(MethodType.methodType(Object.class, Object.class)),
				new Place(Name.of(getter.name()), getter.omitsNull(), of(type)));
	}

}
