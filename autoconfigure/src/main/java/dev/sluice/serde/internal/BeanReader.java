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
 * One early object is taken as a sample, and members that come in its order are read by
 * straight code.
 */
final class BeanReader extends ValueReader {

	private static final Object NULL = new Object();

	/** Until it is compiled, straight code takes far more of the stack than the loop. */
	private static final int UNROLLED_DEPTH = 20;

	private static final int UNROLLED_MEMBERS = 64;

	private final MethodHandle constructor;

	private final int parameters;

	private final boolean skipsUnknown;

	private final Map<String, Slot> byName = new HashMap<>();

	/** Stands before the first name that is out of order. */
	private final Slot start = new Slot(Member.unknown(""));

	/** Threads may see it late: until then they read all by the loop. */
	private @Nullable MethodHandle inOrder;

	/** Small runs would not repay the unrolling. Threads may miscount. */
	private int untilSample = 200;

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
		Member member = new Member(Name.of(property.name()), values, property.index(), setterOf(property));
		this.byName.put(property.name(), new Slot(member));
	}

	private static @Nullable MethodHandle setterOf(MapperView.Property property) throws IllegalAccessException {
		MethodType type = MethodType.methodType(void.class, Object.class, Object.class);
		if (property.member() instanceof Method method) {
			method.setAccessible(true);
			return MethodHandles.lookup().unreflect(method).asFixedArity().asType(type);
		}
		if (property.member() instanceof Field field) {
			field.setAccessible(true);
			return MethodHandles.lookup().unreflectSetter(field).asType(type);
		}
		return null;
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
		Object target = (this.parameters == 0) ? (Object) this.constructor.invokeExact(arguments) : arguments;
		text.inObject = text.enter('}');
		MethodHandle usual = this.inOrder;
		if (usual != null && text.depth <= UNROLLED_DEPTH) {
			usual.invokeExact((Object) text, target);
		}
		if (text.inObject) {
			readRest(text, target);
		}
		if (this.parameters == 0) {
			return target;
		}
		for (Object argument : arguments) {
			if (argument == null || argument == NULL) {
				complete(arguments);
				break;
			}
		}
		return (Object) this.constructor.invokeExact(arguments);
	}

	private void readRest(Text text, Object target) throws Throwable {
		List<Member> sample = (this.untilSample > 0 && --this.untilSample == 0) ? new ArrayList<>() : null;
		Slot slot = this.start;
		do {
			slot = next(slot, text);
			slot.member.readValue(text, target);
			if (sample != null && sample.size() < UNROLLED_MEMBERS) {
				sample.add(slot.member);
			}
		}
		while (text.next('}'));
		if (sample != null) {
			this.inOrder = Unrolled.of(sample);
		}
	}

	private void complete(@Nullable Object[] arguments) {
		for (Slot slot : this.byName.values()) {
			int index = slot.member.index();
			if (arguments[index] == null) {
				arguments[index] = Objects.requireNonNull(slot.member.values()).absent();
			}
			else if (arguments[index] == NULL) {
				arguments[index] = null;
			}
		}
	}

	/** Reads a name and its colon. Mostly it is the one that came next last time. */
	private Slot next(Slot previous, Text text) {
		Slot slot = previous.follower;
		if (slot != null && text.pass(slot.member.name())) {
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
			slot = new Slot(Member.unknown(name));
		}
		previous.follower = slot;
		return slot;
	}

	/**
	 * A name, and where its value goes: nowhere, if it has no reader. The target is the
	 * bean if there is a setter, and else the constructor's arguments.
	 */
	private record Member(Name name, @Nullable ValueReader values, int index,
			@Nullable MethodHandle setter) implements Unrolled.Part<Text, Object> {

		static Member unknown(String name) {
			return new Member(Name.of(name), null, -1, null);
		}

		/** Reads the member if it comes next. */
		@Override
		public void run(Text text, Object target) throws Throwable {
			if (text.inObject && text.pass(this.name)) {
				readValue(text, target);
				text.inObject = text.next('}');
			}
		}

		void readValue(Text text, Object target) throws Throwable {
			if (this.values == null) {
				text.at = JsonSyntax.value(text.bytes, text.at, text.depth);
				return;
			}
			Object value = this.values.read(text);
			if (this.setter != null) {
				this.setter.invokeExact(target, value);
				return;
			}
			@Nullable Object[] arguments = (Object[]) target;
			if (arguments[this.index] != null) {
				throw leftToTheMapper();
			}
			arguments[this.index] = (value != null) ? value : NULL;
		}

	}

	private static final class Slot {

		final Member member;

		/** A guess that threads may overwrite at will: all else here is final. */
		@Nullable Slot follower;

		Slot(Member member) {
			this.member = member;
		}

	}

}
