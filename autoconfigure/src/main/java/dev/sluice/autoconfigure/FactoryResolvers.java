package dev.sluice.autoconfigure;

import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;

import dev.sluice.client.internal.FactorySerdes;
import dev.sluice.client.internal.Plugins;
import dev.sluice.client.internal.Slot;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIds;

/**
 * Has the serdes of a spring-kafka factory handed cluster id resolvers, if any of them
 * wants one.
 */
final class FactoryResolvers {

	private static final Pattern NAMES_SERDES = Pattern
		.compile("(key|value)\\.(de)?serializer|spring\\..*(serializer|serialization).*");

	// Delegating serdes take "selector:class,selector:class", or a map of the same.
	private static final Pattern SEPARATORS = Pattern.compile("[,:={}\\s]+");

	private FactoryResolvers() {
	}

	static <K, V> void add(DefaultKafkaProducerFactory<K, V> factory, Map<String, Object> settings, Plugins plugins) {
		Supplier<@Nullable Serializer<K>> keys = factory.getKeySerializerSupplier();
		Supplier<@Nullable Serializer<V>> values = factory.getValueSerializerSupplier();
		boolean forKeys = prepare(Slot.KEY_SERIALIZER, keys, settings, plugins);
		if (prepare(Slot.VALUE_SERIALIZER, values, settings, plugins) || forKeys) {
			FactorySerdes.watchClients(plugins, false);
			factory.setKeySerializerSupplier(FactorySerdes.watched(keys, true));
			factory.setValueSerializerSupplier(FactorySerdes.watched(values, false));
		}
	}

	static <K, V> void add(DefaultKafkaConsumerFactory<K, V> factory, Map<String, Object> settings, Plugins plugins) {
		Supplier<@Nullable Deserializer<K>> keys = PrivateField.KEY_DESERIALIZERS.find(factory);
		Supplier<@Nullable Deserializer<V>> values = PrivateField.VALUE_DESERIALIZERS.find(factory);
		boolean forKeys = prepare(Slot.KEY_DESERIALIZER, keys, settings, plugins);
		if (prepare(Slot.VALUE_DESERIALIZER, values, settings, plugins) || forKeys) {
			FactorySerdes.watchClients(plugins, true);
			factory.setKeyDeserializerSupplier(FactorySerdes.watched(keys, true));
			factory.setValueDeserializerSupplier(FactorySerdes.watched(values, false));
		}
	}

	/** Tells whether a slot may want a resolver, and bridges it if it names a class. */
	private static boolean prepare(Slot slot, @Nullable Supplier<?> supplier, Map<String, Object> settings,
			Plugins plugins) {
		Object supplied = (supplier != null) ? supplier.get() : null;
		if (supplied != null) {
			return !ClusterIds.awareIn(supplied).isEmpty() || namesAwareClass(settings);
		}
		// A container looks for ErrorHandlingDeserializer, so the bridge goes inside it.
		String key = InheritedSerdes.innerKey(settings, slot);
		boolean wanted = InheritedSerdes.classIn(settings, key)
			.filter((named) -> isAware(named)
					|| (named.getSimpleName().startsWith("Delegating") && namesAwareClass(settings)))
			.isPresent();
		if (wanted) {
			FactorySerdes.bridge(settings, plugins, slot, key);
		}
		return wanted;
	}

	private static boolean namesAwareClass(Map<String, Object> settings) {
		return settings.entrySet()
			.stream()
			.filter((entry) -> NAMES_SERDES.matcher(entry.getKey()).matches())
			.flatMap((entry) -> SEPARATORS.splitAsStream(String.valueOf(entry.getValue())))
			.flatMap((word) -> InheritedSerdes.load(word).stream())
			.anyMatch(FactoryResolvers::isAware);
	}

	private static boolean isAware(Class<?> type) {
		return ClusterIdAware.class.isAssignableFrom(type);
	}

}
