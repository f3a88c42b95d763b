package dev.sluice.serde;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Hands a {@link ClusterIdResolver} to a serde of any kind.
 */
public final class ClusterIds {

	private static final String SPRING_KAFKA_SERDES = "org.springframework.kafka.support.serializer";

	private ClusterIds() {
	}

	/**
	 * Hands the resolver to everything in the serde that wants one, and does nothing if
	 * nothing does. Configure the serde first: a wrapper may create its delegates then.
	 * @param serde a serializer, a deserializer or a {@link Serde}
	 * @param resolver gives the cluster's id
	 */
	public static void handTo(@Nullable Object serde, ClusterIdResolver resolver) {
		awareIn(serde).forEach((aware) -> aware.setClusterIdResolver(resolver));
	}

	/**
	 * Finds what wants a resolver: the serde itself, the halves of a {@link Serde}, and
	 * the delegates inside spring-kafka's wrappers.
	 * @param serde a serializer, a deserializer or a {@link Serde}
	 * @return each such object once
	 */
	public static List<ClusterIdAware> awareIn(@Nullable Object serde) {
		List<ClusterIdAware> found = new ArrayList<>();
		collect(serde, Collections.newSetFromMap(new IdentityHashMap<>()), found);
		return found;
	}

	private static void collect(@Nullable Object candidate, Set<Object> seen, List<ClusterIdAware> found) {
		if (candidate == null || !seen.add(candidate)) {
			return;
		}
		if (candidate instanceof ClusterIdAware aware) {
			found.add(aware);
		}
		else if (candidate instanceof Serde<?> serde) {
			collect(serde.serializer(), seen, found);
			collect(serde.deserializer(), seen, found);
		}
		else if (candidate instanceof Serializer || candidate instanceof Deserializer) {
			delegatesOf(candidate).forEach((delegate) -> collect(delegate, seen, found));
		}
	}

	// spring-kafka's wrappers have no accessor for their delegates, so read their fields.
	private static List<Object> delegatesOf(Object serde) {
		List<Object> delegates = new ArrayList<>();
		for (Class<?> type = serde.getClass(); type != null; type = type.getSuperclass()) {
			if (type.getPackageName().equals(SPRING_KAFKA_SERDES)) {
				for (Field field : type.getDeclaredFields()) {
					Object value = read(field, serde);
					if (value instanceof Map<?, ?> byName) {
						delegates.addAll(byName.values());
					}
					else if (value != null) {
						delegates.add(value);
					}
				}
			}
		}
		return delegates;
	}

	private static @Nullable Object read(Field field, Object owner) {
		try {
			field.setAccessible(true);
			return field.get(owner);
		}
		catch (IllegalAccessException ex) {
			throw new IllegalStateException("Cannot look for delegates in " + owner.getClass().getName(), ex);
		}
	}

}
