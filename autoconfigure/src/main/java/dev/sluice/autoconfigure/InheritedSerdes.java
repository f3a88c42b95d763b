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
	 * Returns the setting that names the serde, or the delegate of an
	 * {@link ErrorHandlingDeserializer}.
	 */
	static String innerKey(Map<String, Object> settings, PluginType pluginType) {
		if (classIn(settings, pluginType.key()).filter(ErrorHandlingDeserializer.class::isAssignableFrom).isEmpty()) {
			return pluginType.key();
		}
		return pluginType.isForKeys() ? ErrorHandlingDeserializer.KEY_DESERIALIZER_CLASS
				: ErrorHandlingDeserializer.VALUE_DESERIALIZER_CLASS;
	}

	/**
	 * Removes deserializers that suit listeners but not a source.
	 * {@link ErrorHandlingDeserializer} would turn a bad record into a null row that the
	 * error policy never sees. spring-kafka's JSON deserializers would let a header or a
	 * global property choose the class.
	 */
	static void adaptToSource(Map<String, Object> settings, PluginType pluginType, Endpoint endpoint) {
		Object inner = settings.get(innerKey(settings, pluginType));
		settings.compute(pluginType.key(), (key, outer) -> inner);
		if (!endpoint.properties().containsKey(pluginType.key())
				&& classIn(settings, pluginType.key()).filter(InheritedSerdes::isSpringJson).isPresent()) {
			settings.remove(pluginType.key());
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
