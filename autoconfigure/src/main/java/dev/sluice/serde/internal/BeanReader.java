package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * Reads objects into a class, through its constructor or through its setters and fields.
 * It notes the order of the members in one early object. Members that come in that order
 * are then read by {@link UnrolledCalls}, and all others by a loop.
 */
final class BeanReader implements ValueReader {

	/** Marks an argument that was read as {@code null}, and is not merely missing. */
	private static final Object NULL = new Object();

	/** Until they are compiled, unrolled calls take far more stack than the loop. */
	private static final int MAX_UNROLLED_DEPTH = 20;

	private static final int MAX_UNROLLED_MEMBERS = 64;

	private final MethodHandle constructor;

	/** What each of the constructor's parameters gets if it is null or missing. */
	private final @Nullable Object[] nullArguments;

	private final boolean skipsUnknown;

	private final Map<String, Link> byName = new HashMap<>();

	/** Leads to the first member that the loop reads. It also skips unknown members. */
	private final Link start = new Link(Member.unknown(EncodedName.ofProperty("")));

	// The next three fields are hints, which threads change without synchronization.

	private @Nullable MethodHandle inUsualOrder;

	/** Small runs would not repay the cost of unrolling. */
	private int objectsUntilUnrolling = 200;

	private int unknownNamesLeft = 1000;

	BeanReader(Constructor<?> constructor, boolean skipsUnknown) throws IllegalAccessException {
		constructor.setAccessible(true);
		this.nullArguments = new Object[constructor.getParameterCount()];
		this.constructor = MethodHandles.lookup()
			.unreflectConstructor(constructor)
			.asFixedArity()
			.asSpreader(Object[].class, constructor.getParameterCount())
			.asType(MethodType.methodType(Object.class, Object[].class));
		this.skipsUnknown = skipsUnknown;
	}

	/** Properties are added after construction, because a class may contain itself. */
	void add(MapperView.Property property, ValueReader values, @Nullable Object nullValue)
			throws IllegalAccessException {
		boolean parameter = property.index() >= 0;
		if (parameter) {
			this.nullArguments[property.index()] = nullValue;
		}
		this.byName.put(property.name(), new Link(new Member(EncodedName.ofProperty(property.name()), values,
				parameter ? NULL : nullValue, property.index(), parameter ? null : setterOf(property))));
	}

	private static MethodHandle setterOf(MapperView.Property property) throws IllegalAccessException {
		((AccessibleObject) property.member()).setAccessible(true);
		MethodHandle setter = (property.member() instanceof Field field) ? MethodHandles.lookup().unreflectSetter(field)
				: MethodHandles.lookup().unreflect((Method) property.member()).asFixedArity();
		return setter.asType(MethodType.methodType(void.class, Object.class, Object.class));
	}

	@Override
	public Object read(JsonInput in) {
		try {
			return readObject(in);
		}
		catch (RuntimeException | Error ex) {
			throw ex;
		}
		catch (Throwable ex) {
			throw NeedsMapperException.unusualValue();
		}
	}

	private Object readObject(JsonInput in) throws Throwable {
		boolean hasMembers = in.enter('{', '}');
		@Nullable Object[] arguments = new Object[this.nullArguments.length];
		Object target = (arguments.length == 0) ? (Object) this.constructor.invokeExact(arguments) : arguments;
		in.inObject = hasMembers;
		MethodHandle usual = this.inUsualOrder;
		if (usual != null && in.depth <= MAX_UNROLLED_DEPTH) {
			usual.invokeExact((Object) in, target);
		}
		if (in.inObject) {
			readRest(in, target);
		}
		if (arguments.length == 0) {
			return target;
		}
		for (int i = 0; i < arguments.length; i++) {
			if (arguments[i] == null || arguments[i] == NULL) {
				arguments[i] = this.nullArguments[i];
			}
		}
		return (Object) this.constructor.invokeExact(arguments);
	}

	private void readRest(JsonInput in, Object target) throws Throwable {
		List<Member> order = (this.objectsUntilUnrolling > 0 && --this.objectsUntilUnrolling == 0) ? new ArrayList<>()
				: null;
		Link link = this.start;
		do {
			link = readName(link, in);
			link.member.readValue(in, target);
			if (order != null && link != this.start && order.size() < MAX_UNROLLED_MEMBERS) {
				order.add(link.member);
			}
		}
		while (in.next('}'));
		if (order != null) {
			this.inUsualOrder = UnrolledCalls.of(order);
		}
	}

	/** Reads a name and its colon. It is usually the one that came next last time. */
	private Link readName(Link previous, JsonInput in) {
		Link link = previous.next;
		if (link != null && in.skipName(link.member.name())) {
			return link;
		}
		String name = in.readName();
		link = this.byName.get(name);
		if (link == null) {
			if (!this.skipsUnknown) {
				throw NeedsMapperException.unusualValue();
			}
			EncodedName encoded = (this.unknownNamesLeft > 0) ? EncodedName.of(name) : null;
			if (encoded == null) {
				return this.start;
			}
			this.unknownNamesLeft--;
			link = new Link(Member.unknown(encoded));
		}
		previous.next = link;
		return link;
	}

	/**
	 * A name, and where its value goes. The target is the bean if there is a setter, and
	 * otherwise the array of the constructor's arguments. An unknown name has no reader.
	 */
	private record Member(EncodedName name, @Nullable ValueReader values, @Nullable Object nullValue, int index,
			@Nullable MethodHandle setter) implements UnrolledCalls.Call<JsonInput, Object> {

		static Member unknown(EncodedName name) {
			return new Member(name, null, null, -1, null);
		}

		/** Reads the member if it comes next. */
		@Override
		public void run(JsonInput in, Object target) throws Throwable {
			if (in.inObject && in.skipName(this.name)) {
				readValue(in, target);
				in.inObject = in.next('}');
			}
		}

		void readValue(JsonInput in, Object target) throws Throwable {
			if (this.values == null) {
				in.skipValue();
				return;
			}
			Object value = in.skipNull() ? this.nullValue : this.values.read(in);
			if (this.setter != null) {
				this.setter.invokeExact(target, value);
				return;
			}
			@Nullable Object[] arguments = (Object[]) target;
			if (arguments[this.index] != null) {
				// The name occurs twice.
				throw NeedsMapperException.unusualValue();
			}
			arguments[this.index] = value;
		}

	}

	/** A member, and the one that followed it last time. */
	private static final class Link {

		final Member member;

		/** A hint. A thread that sees it also sees its member, which is final. */
		@Nullable Link next;

		Link(Member member) {
			this.member = member;
		}

	}

}
