package dev.sluice.autoconfigure;

import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;

import dev.sluice.client.internal.PluginRegistry;
import dev.sluice.client.internal.PluginType;
import dev.sluice.client.internal.ResolverInjector;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIds;

/**
 * Changes a spring-kafka factory so that its serdes get cluster id resolvers, if any of
 * them is {@link ClusterIdAware}. Such deserializers depend on a server, so they also get
 * {@link RethrowOutages}.
 */
final class SpringKafkaSerdes {

	private static final Pattern NAMES_SERDES = Pattern
		.compile("(key|value)\\.(de)?serializer|spring\\..*(serializer|serialization).*");

	// Delegating serdes take "selector:class,selector:class", or a map of the same.
	private static final Pattern SEPARATORS = Pattern.compile("[,:={}\\s]+");

	private SpringKafkaSerdes() {
	}

	static <K, V> void add(DefaultKafkaProducerFactory<K, V> factory, Map<String, Object> settings,
			PluginRegistry plugins) {
		Supplier<@Nullable Serializer<K>> keys = factory.getKeySerializerSupplier();
		Supplier<@Nullable Serializer<V>> values = factory.getValueSerializerSupplier();
		boolean forKeys = prepare(PluginType.KEY_SERIALIZER, keys, settings, plugins);
		if (prepare(PluginType.VALUE_SERIALIZER, values, settings, plugins) || forKeys) {
			ResolverInjector.watchClients(plugins, false);
			factory.setKeySerializerSupplier(ResolverInjector.watched(keys, true));
			factory.setValueSerializerSupplier(ResolverInjector.watched(values, false));
		}
	}

	static <K, V> void add(DefaultKafkaConsumerFactory<K, V> factory, Map<String, Object> settings,
			PluginRegistry plugins) {
		// Without the factory's own suppliers, setting ours would lose its deserializers.
		if (SpringKafkaField.KEY_DESERIALIZERS.field().isEmpty()
				|| SpringKafkaField.VALUE_DESERIALIZERS.field().isEmpty()) {
			return;
		}
		Supplier<@Nullable Deserializer<K>> keys = SpringKafkaField.KEY_DESERIALIZERS
			.<Supplier<@Nullable Deserializer<K>>>read(factory)
			.orElse(null);
		Supplier<@Nullable Deserializer<V>> values = SpringKafkaField.VALUE_DESERIALIZERS
			.<Supplier<@Nullable Deserializer<V>>>read(factory)
			.orElse(null);
		boolean forKeys = prepare(PluginType.KEY_DESERIALIZER, keys, settings, plugins);
		if (prepare(PluginType.VALUE_DESERIALIZER, values, settings, plugins) || forKeys) {
			ResolverInjector.watchClients(plugins, true);
			settings.putIfAbsent(ErrorHandlingDeserializer.KEY_FUNCTION, RethrowOutages.class);
			settings.putIfAbsent(ErrorHandlingDeserializer.VALUE_FUNCTION, RethrowOutages.class);
			factory.setKeyDeserializerSupplier(ResolverInjector.watched(keys, true));
			factory.setValueDeserializerSupplier(ResolverInjector.watched(values, false));
		}
	}

	/** Tells whether a serde may need a resolver, and wraps it if it is a class name. */
	private static boolean prepare(PluginType pluginType, @Nullable Supplier<?> supplier, Map<String, Object> settings,
			PluginRegistry plugins) {
		Object supplied = (supplier != null) ? supplier.get() : null;
		if (supplied != null) {
			return !ClusterIds.awareIn(supplied).isEmpty() || namesAwareClass(settings);
		}
		// A listener container checks for ErrorHandlingDeserializer, so only its delegate
		// is wrapped.
		String key = InheritedSerdes.innerKey(settings, pluginType);
		boolean wanted = InheritedSerdes.classIn(settings, key)
			.filter((named) -> isAware(named)
					|| (named.getSimpleName().startsWith("Delegating") && namesAwareClass(settings)))
			.isPresent();
		if (wanted) {
			ResolverInjector.wrapClass(settings, plugins, pluginType, key);
		}
		return wanted;
	}

	private static boolean namesAwareClass(Map<String, Object> settings) {
		return settings.entrySet()
			.stream()
			.filter((entry) -> NAMES_SERDES.matcher(entry.getKey()).matches())
			.flatMap((entry) -> SEPARATORS.splitAsStream(String.valueOf(entry.getValue())))
			.flatMap((word) -> InheritedSerdes.load(word).stream())
			.anyMatch(SpringKafkaSerdes::isAware);
	}

	private static boolean isAware(Class<?> type) {
		return ClusterIdAware.class.isAssignableFrom(type);
	}

}
