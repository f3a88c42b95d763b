package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.type.TypeFactory;
import org.jspecify.annotations.Nullable;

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
			case "StringSerializer" -> new TextWriter(otherwise);
			case "IntegerSerializer", "LongSerializer" -> new ValueWriter.OfWhole();
			// Before Java 19, the JDK's own way needs more digits for these.
			case "DoubleSerializer" -> floating(List.of(Double.valueOf("2e23")), otherwise);
			case "FloatSerializer" -> floating(List.of((float) Integer.MAX_VALUE), otherwise);
			case "NumberSerializer" -> (raw == BigDecimal.class) ? new ValueWriter.OfDecimal(otherwise) : otherwise;
			case "EnumSerializer", "BooleanSerializer" ->
				new ValueWriter.OfConstant(otherwise.mapper(), new ConcurrentHashMap<>());
			case "IndexedListSerializer", "IndexedStringListSerializer", "CollectionSerializer",
					"StringCollectionSerializer" ->
				collection(type, otherwise);
			case "MapSerializer" -> map(type, otherwise);
			case "BeanSerializer", "UnrolledBeanSerializer" -> bean(type, raw, otherwise);
			default -> spelled(raw, otherwise);
		};
	}

	private static ValueWriter floating(List<?> samples, ValueWriter.OfMapper otherwise) {
		return otherwise.orFirstAlike(
				Stream.of(true, false).map((shortest) -> new ValueWriter.OfFloating(shortest, otherwise)), samples);
	}

	private static ValueWriter spelled(Class<?> type, ValueWriter.OfMapper otherwise) {
		return Spelling.of(type)
			.stream()
			.findFirst()
			.map((spelling) -> otherwise.orFirstAlike(Stream.of(new ValueWriter.OfSpelled(spelling, otherwise)),
					spelling.samples().stream().map(spelling.parse()).toList()))
			.orElse(otherwise);
	}

	private ValueWriter collection(Type type, ValueWriter.OfMapper otherwise) throws IllegalAccessException {
		Place elements = direct(PlainClasses.elementOfCollection(type));
		return (elements != null) ? new ValueWriter.OfCollection(elements, otherwise) : otherwise;
	}

	private ValueWriter map(Type type, ValueWriter.OfMapper otherwise) throws IllegalAccessException {
		Place values = direct(PlainClasses.valueOfMap(type, this.mapper));
		return (values != null && of(String.class) instanceof TextWriter keys)
				? new ValueWriter.OfMap(keys, values, otherwise) : otherwise;
	}

	/** One call of the mapper for a whole container is quicker than one an element. */
	private @Nullable Place direct(@Nullable Type elementType) throws IllegalAccessException {
		ValueWriter writer = (elementType != null) ? of(elementType) : null;
		return (writer == null || writer instanceof ValueWriter.OfMapper) ? null : new Place(null, false, writer);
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
