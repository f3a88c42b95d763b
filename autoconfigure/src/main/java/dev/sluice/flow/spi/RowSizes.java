package dev.sluice.flow.spi;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;

/**
 * Estimates the heap that a row holds, by walking its fields. Only the JDK's own
 * collections are iterated, so a lazy collection of JPA is not loaded.
 */
public final class RowSizes {

	private static final int OBJECT = 16;

	private static final int REFERENCE = 8;

	private static final int MAP_ENTRY = 48;

	/** Stands for a number, a time or another value of the JDK. */
	private static final int JDK_VALUE = 40;

	private static final int MAX_DEPTH = 64;

	/**
	 * Once a walk has met so many objects with fields, it starts to look out for cycles.
	 */
	private static final int FEW_OBJECTS = 256;

	private static final int LARGE = 1 << 16;

	/**
	 * Large objects that recent rows referred to. One that turns up again, such as a
	 * catalogue or a service, is shared and not part of the row.
	 */
	private static final AtomicReferenceArray<@Nullable Sighting> recentLarge = new AtomicReferenceArray<>(256);

	/**
	 * Asking for an object's identity hash is slow, and needless until a large one is
	 * seen.
	 */
	private static volatile boolean anyLarge;

	private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {

		@Override
		protected Layout computeValue(Class<?> type) {
			List<Field> fields = Stream
				.<Class<?>>iterate(type, (each) -> each != null && !isOfJdk(each), Class::getSuperclass)
				.flatMap((each) -> Stream.of(each.getDeclaredFields()))
				.filter((field) -> !Modifier.isStatic(field.getModifiers())
						&& !Modifier.isTransient(field.getModifiers()) && !field.isSynthetic())
				.toList();
			return new Layout(isOfJdk(type), OBJECT + REFERENCE * fields.size(),
					fields.stream()
						.filter((field) -> !field.getType().isPrimitive() && field.trySetAccessible())
						.toArray(Field[]::new));
		}

	};

	private final Object row;

	private int objects;

	private @Nullable Set<Object> seen;

	private RowSizes(Object row) {
		this.row = row;
	}

	/**
	 * Estimates a row.
	 * @param row any object
	 * @return its size in bytes, with all that it refers to
	 */
	public static long of(@Nullable Object row) {
		if (row instanceof byte[] bytes) {
			return OBJECT + (long) bytes.length;
		}
		return (row != null) ? new RowSizes(row).walk(row, 0) : 0;
	}

	private long walk(@Nullable Object value, int depth) {
		if (value == null || value instanceof Enum<?> || value instanceof Boolean || depth > MAX_DEPTH) {
			return 0;
		}
		if (value instanceof String text) {
			return JDK_VALUE + (long) text.length();
		}
		if (value instanceof Number) {
			return JDK_VALUE;
		}
		if (value instanceof JsonNode node) {
			return walkTree(node);
		}
		if (value instanceof Message<?> message) {
			return JDK_VALUE + walk(message.keyBytes(), depth) + walk(message.headers(), depth)
					+ (message.isTombstone() ? 0 : of(message.value()));
		}
		if (++this.objects > FEW_OBJECTS && !firstVisit(value)) {
			return 0;
		}
		return (depth == 1 || depth == 2) ? walkUnlessShared(value, depth) : walkInside(value, depth + 1);
	}

	private boolean firstVisit(Object value) {
		if (this.seen == null) {
			this.seen = Collections.newSetFromMap(new IdentityHashMap<>());
		}
		return this.seen.add(value);
	}

	private long walkUnlessShared(Object value, int depth) {
		Sighting known = anyLarge ? recentLarge.get(slotOf(value)) : null;
		if (known != null && known.refersTo(value) && known.row != System.identityHashCode(this.row)) {
			return 0;
		}
		long size = walkInside(value, depth + 1);
		if (size >= LARGE) {
			remember(value, this.row);
		}
		return size;
	}

	private static void remember(Object value, Object row) {
		recentLarge.set(slotOf(value), new Sighting(value, System.identityHashCode(row)));
		anyLarge = true;
	}

	private static int slotOf(Object value) {
		return System.identityHashCode(value) & (recentLarge.length() - 1);
	}

	private long walkInside(Object value, int depth) {
		Class<?> type = value.getClass();
		if (type.isArray() && type.getComponentType().isPrimitive()) {
			return OBJECT
					+ (long) Array.getLength(value) * ((type == byte[].class) ? 1 : (type == char[].class) ? 2 : 8);
		}
		if (value instanceof Object[] elements) {
			return walkAll(Arrays.asList(elements), REFERENCE, depth);
		}
		try {
			Layout layout = LAYOUTS.get(type);
			return layout.ofJdk() ? walkJdkValue(value, depth) : walkFields(value, layout, depth);
		}
		catch (IllegalAccessException | RuntimeException ex) {
			// Another thread may be changing it. An estimate must never fail a record.
			return OBJECT;
		}
	}

	private long walkJdkValue(Object value, int depth) {
		if (value instanceof Collection<?> elements) {
			return walkAll(elements, (value instanceof List<?>) ? REFERENCE : MAP_ENTRY, depth);
		}
		if (value instanceof CharSequence text) {
			return JDK_VALUE + (long) text.length();
		}
		if (value instanceof Optional<?> optional) {
			return OBJECT + walk(optional.orElse(null), depth);
		}
		if (value instanceof ByteBuffer buffer) {
			return JDK_VALUE + (long) buffer.capacity();
		}
		if (value instanceof Map<?, ?> map) {
			return walkAll(map.keySet(), MAP_ENTRY, depth) + walkAll(map.values(), 0, depth);
		}
		return JDK_VALUE;
	}

	private long walkAll(Iterable<?> elements, int perElement, int depth) {
		long size = JDK_VALUE;
		for (Object element : elements) {
			size += perElement + walk(element, depth);
		}
		return size;
	}

	private long walkFields(Object value, Layout layout, int depth) throws IllegalAccessException {
		long size = layout.ownSize();
		for (Field field : layout.references()) {
			size += walk(field.get(value), depth);
		}
		return size;
	}

	// A tree has no cycles, and its names are shared with other trees.
	private static long walkTree(JsonNode node) {
		if (!node.isContainerNode()) {
			return OBJECT + (node.isTextual() ? JDK_VALUE + (long) node.textValue().length() : REFERENCE);
		}
		long size = 2L * JDK_VALUE + (long) node.size() * (node.isObject() ? MAP_ENTRY : REFERENCE);
		for (JsonNode child : node) {
			size += walkTree(child);
		}
		return size;
	}

	private static boolean isOfJdk(Class<?> type) {
		return type.getClassLoader() == null || type.getClassLoader().equals(ClassLoader.getPlatformClassLoader());
	}

	private record Layout(boolean ofJdk, int ownSize, Field[] references) {
	}

	/** A large object, and the identity hash of the row in which it was seen. */
	private static final class Sighting extends WeakReference<Object> {

		private final int row;

		Sighting(Object value, int row) {
			super(value);
			this.row = row;
		}

	}

}
