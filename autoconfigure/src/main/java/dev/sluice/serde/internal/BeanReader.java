package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects into a class, through its constructor or through its setters and fields.
 */
final class BeanReader extends ValueReader {

	private static final Object NULL = new Object();

	private final MethodHandle constructor;

	private final int parameters;

	private final boolean skipsUnknown;

	private final Map<String, Slot> byName = new HashMap<>();

	private final List<Slot> byParameter = new ArrayList<>();

	/** Stands before the first name of an object. */
	private final Slot start = new Slot("", null, -1, null);

	/**
	 * How many more unknown names are remembered. Threads may miscount: it is only a
	 * bound.
	 */
	private int unknownRoom = 1000;

	BeanReader(JsonCodec<Object> mapper, Constructor<?> constructor, boolean skipsUnknown)
			throws IllegalAccessException {
		super(mapper, false);
		constructor.setAccessible(true);
		this.parameters = constructor.getParameterCount();
		this.constructor = MethodHandles.lookup()
			.unreflectConstructor(constructor)
			.asFixedArity()
			.asSpreader(Object[].class, this.parameters)
			.asType(MethodType.methodType(Object.class, Object[].class));
		this.skipsUnknown = skipsUnknown;
	}

	/**
	 * Adds a property. It comes after construction, because a class may contain itself.
	 */
	void add(MapperView.Property property, ValueReader values) throws IllegalAccessException {
		MethodHandle setter = null;
		if (property.member() instanceof Method method) {
			method.setAccessible(true);
			setter = MethodHandles.lookup().unreflect(method).asFixedArity();
		}
		else if (property.member() instanceof Field field) {
			field.setAccessible(true);
			setter = MethodHandles.lookup().unreflectSetter(field);
		}
		Slot slot = new Slot(property.name(), values, property.index(),
				(setter != null) ? setter.asType(MethodType.methodType(void.class, Object.class, Object.class)) : null);
		this.byName.put(property.name(), slot);
		if (setter == null) {
			this.byParameter.add(slot);
		}
	}

	@Override
	@Nullable Object read(Text text) {
		if (text.bytes[text.at] != '{') {
			return super.read(text);
		}
		try {
			return readObject(text);
		}
		catch (RuntimeException | Error ex) {
			throw ex;
		}
		catch (Throwable ex) {
			throw leftToTheMapper();
		}
	}

	private Object readObject(Text text) throws Throwable {
		@Nullable Object[] arguments = new Object[this.parameters];
		Object bean = (this.parameters == 0) ? (Object) this.constructor.invokeExact(arguments) : null;
		int given = 0;
		Slot slot = this.start;
		for (boolean more = text.enter('}'); more; more = text.next('}')) {
			slot = next(slot, text);
			if (slot.values == null) {
				text.at = JsonSyntax.value(text.bytes, text.at, text.depth);
			}
			else if (slot.setter != null) {
				slot.setter.invokeExact(bean, slot.values.read(text));
			}
			else if (arguments[slot.index] == null) {
				Object value = slot.values.read(text);
				arguments[slot.index] = (value != null) ? value : NULL;
				given += (value != null) ? 1 : 0;
			}
			else {
				throw leftToTheMapper();
			}
		}
		if (given < this.parameters) {
			complete(arguments);
		}
		return (bean != null) ? bean : (Object) this.constructor.invokeExact(arguments);
	}

	private void complete(@Nullable Object[] arguments) {
		for (Slot slot : this.byParameter) {
			Object given = arguments[slot.index];
			if (given == null || given == NULL) {
				arguments[slot.index] = (given == null) ? Objects.requireNonNull(slot.values).absent() : null;
			}
		}
	}

	/** Reads a name and its colon. Mostly it is the one that came next last time. */
	private Slot next(Slot previous, Text text) {
		int at = text.at;
		Slot slot = previous.follower;
		if (slot != null && slot.isAt(text.bytes, at)) {
			text.at = JsonSyntax.space(text.bytes, at + slot.length);
			return slot;
		}
		String name = TextReader.name(text);
		slot = this.byName.get(name);
		if (slot == null && !this.skipsUnknown) {
			throw leftToTheMapper();
		}
		text.at = JsonSyntax.colon(text.bytes, text.at);
		if (slot == null && (this.unknownRoom <= 0 || name.length() > 100)) {
			return this.start;
		}
		if (slot == null) {
			this.unknownRoom--;
			slot = new Slot(name, null, -1, null);
		}
		previous.follower = slot;
		return slot;
	}

	/** A name, and where its value goes: nowhere, if it has no reader. */
	private static final class Slot extends Name {

		final @Nullable ValueReader values;

		final int index;

		final @Nullable MethodHandle setter;

		/** A guess that threads may overwrite at will: all else here is final. */
		@Nullable Slot follower;

		Slot(String name, @Nullable ValueReader values, int index, @Nullable MethodHandle setter) {
			super(name);
			this.values = values;
			this.index = index;
			this.setter = setter;
		}

	}

}
