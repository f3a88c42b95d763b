package dev.sluice.autoconfigure;

import java.util.Map;
import java.util.Optional;

import dev.sluice.client.internal.PluginType;
import org.jspecify.annotations.Nullable;

import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;
import org.springframework.util.ClassUtils;

/**
 * Reads the serde classes in settings that were written with spring-kafka in mind.
 */
final class InheritedSerdes {

	private static final String SPRING_KAFKA = ErrorHandlingDeserializer.class.getPackageName();

	private InheritedSerdes() {
	}

	/**
	 * Gives the setting that names the serde doing the work, inside any error handling.
	 */
	static String innerKey(Map<String, Object> settings, PluginType slot) {
		if (classIn(settings, slot.key()).filter(ErrorHandlingDeserializer.class::isAssignableFrom).isEmpty()) {
			return slot.key();
		}
		return slot.isForKeys() ? ErrorHandlingDeserializer.KEY_DESERIALIZER_CLASS
				: ErrorHandlingDeserializer.VALUE_DESERIALIZER_CLASS;
	}

	/**
	 * Takes out what suits listeners but would harm a source. Error handling turns a bad
	 * record into a null row, unseen by the error policy, and spring-kafka's JSON
	 * deserializers let a header or a global property pick the class.
	 */
	static void adaptToSource(Map<String, Object> settings, PluginType slot, Endpoint endpoint) {
		Object inner = settings.get(innerKey(settings, slot));
		settings.compute(slot.key(), (key, outer) -> inner);
		if (!endpoint.properties().containsKey(slot.key())
				&& classIn(settings, slot.key()).filter(InheritedSerdes::isSpringJson).isPresent()) {
			settings.remove(slot.key());
		}
	}

	/** Tells whether a class is one of spring-kafka's JSON serdes, or extends one. */
	static boolean isSpringJson(@Nullable Class<?> serde) {
		return serde != null && ((serde.getPackageName().equals(SPRING_KAFKA) && serde.getSimpleName().contains("Json"))
				|| isSpringJson(serde.getSuperclass()));
	}

	static Optional<Class<?>> classIn(Map<String, Object> settings, String key) {
		Object value = settings.get(key);
		return (value instanceof Class<?> named) ? Optional.of(named) : load(String.valueOf(value));
	}

	static Optional<Class<?>> load(String name) {
		try {
			return Optional.of(ClassUtils.forName(name.trim(), null));
		}
		catch (ClassNotFoundException | LinkageError ex) {
			return Optional.empty();
		}
	}

}
