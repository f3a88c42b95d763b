package dev.sluice.serde.internal;

import java.io.IOException;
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

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sluice.serde.JsonCodec;

/**
 * Builds the writers for a class and for every type in it, or throws
 * {@link NeedsMapperException} at the first that is not on the list.
 */
final class ValueWriters {

	private final MapperView mapper;

	private final MapperSettings settings;

	private final Map<Class<?>, ValueWriter> beans = new HashMap<>();

	/** The class of a collection or map is known only when one is written. */
	private final Map<Class<?>, Boolean> containers = new ConcurrentHashMap<>();

	ValueWriters(MapperView mapper, MapperSettings settings) {
		this.mapper = mapper;
		this.settings = settings;
	}

	private ValueWriter of(Type type, JsonInclude.Include mapEntries) throws IOException, IllegalAccessException {
		if (type instanceof Class<?> raw) {
			return KnownClasses.mayBeBean(raw) ? bean(raw) : scalar(raw);
		}
		Type elements = KnownClasses.elementOfCollection(type);
		if (elements != null) {
			check(TypeFactory.rawClass(type));
			return new ValueWriter.OfCollection(this::isKnownContainer, of(elements, mapEntries));
		}
		Type values = KnownClasses.valueOfMap(type);
		if (values == null) {
			throw KnownClasses.unknown(type);
		}
		if (this.settings.isEnabled("ORDER_MAP_ENTRIES_BY_KEYS")) {
			throw new NeedsMapperException("the mapper sorts maps");
		}
		check(Map.class);
		return new ValueWriter.OfMap(this::isKnownContainer, scalar(String.class),
				Omission.ofMapEntries(mapEntries, values), of(values, mapEntries));
	}

	private void check(Class<?> type) throws IOException {
		KnownClasses.check(type, this.mapper, this.mapper::moduleSerializers);
	}

	private boolean isKnownContainer(Class<?> type) {
		Boolean known = this.containers.get(type);
		return (known != null) ? known : this.containers.computeIfAbsent(type, this::isPlainJdkClass);
	}

	private boolean isPlainJdkClass(Class<?> type) {
		try {
			check(type);
			return KnownClasses.isJdkClass(type);
		}
		catch (IOException | NeedsMapperException ex) {
			return false;
		}
	}

	private ValueWriter scalar(Class<?> type) throws IOException {
		check(type);
		Class<?> wrapper = MethodType.methodType(type).wrap().returnType();
		if (wrapper == String.class) {
			return new ValueWriter.OfString(this.settings.isEnabled("COMBINE_UNICODE_SURROGATES_IN_UTF8"));
		}
		if (wrapper == Boolean.class) {
			return new ValueWriter.OfBoolean();
		}
		if (wrapper == Integer.class || wrapper == Long.class) {
			return new ValueWriter.OfInteger(wrapper.asSubclass(Number.class));
		}
		if (wrapper == Double.class || wrapper == Float.class) {
			return new ValueWriter.OfFloatingPoint(wrapper.asSubclass(Number.class),
					this.settings.isEnabled("USE_FAST_DOUBLE_WRITER"));
		}
		if (wrapper == BigDecimal.class) {
			return new ValueWriter.OfDecimal(this.settings.isEnabled("WRITE_BIGDECIMAL_AS_PLAIN"));
		}
		return type.isEnum() ? constantsOf(type)
				: new ValueWriter.OfFormatted(StringFormat.forWriting(type, this.settings));
	}

	private ValueWriter constantsOf(Class<?> type) throws IOException {
		JsonCodec<Object> codec = this.mapper.codecOf(type);
		List<byte[]> texts = new ArrayList<>();
		for (Object constant : type.getEnumConstants()) {
			if (constant.getClass() != type) {
				check(constant.getClass());
			}
			texts.add(codec.write(constant));
		}
		return new ValueWriter.OfEnum(type, List.copyOf(texts));
	}

	ValueWriter bean(Class<?> type) throws IOException, IllegalAccessException {
		ValueWriter known = this.beans.get(type);
		if (known != null) {
			return known;
		}
		check(type);
		List<MapperView.Getter> getters = this.mapper.gettersOf(type);
		if (getters == null) {
			throw KnownClasses.unknown(type);
		}
		BeanWriter writer = new BeanWriter(type);
		this.beans.put(type, writer);
		FieldGetters fieldGetters = new FieldGetters(type);
		List<PropertyWriter> properties = new ArrayList<>();
		for (MapperView.Getter getter : getters) {
			if (getter.member() instanceof Method method && !fieldGetters.contains(method)) {
				throw new NeedsMapperException(
						type.getName() + "." + method.getName() + "() does more than return a field");
			}
			properties.add(propertyOf(getter));
		}
		writer.setProperties(properties);
		return writer;
	}

	private PropertyWriter propertyOf(MapperView.Getter getter) throws IOException, IllegalAccessException {
		((AccessibleObject) getter.member()).setAccessible(true);
		MethodHandle handle = (getter.member() instanceof Field field) ? MethodHandles.lookup().unreflectGetter(field)
				: MethodHandles.lookup().unreflect((Method) getter.member());
		Type type = (getter.member() instanceof Field field) ? field.getGenericType()
				: ((Method) getter.member()).getGenericReturnType();
		return new PropertyWriter(EncodedName.ofProperty(getter.name()),
				handle.asType(MethodType.methodType(Object.class, Object.class)), Omission.ofProperty(getter),
				of(type, getter.mapEntries()));
	}

}
