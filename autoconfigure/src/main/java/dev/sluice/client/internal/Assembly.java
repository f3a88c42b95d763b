package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.metrics.Monitorable;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one client together from its settings and plug-ins. The plug-ins close when the
 * client does.
 */
public final class Assembly {

	private final Map<String, Object> settings;

	private final Plugins plugins;

	private final ClientWatch watch;

	private final List<Consumer<Map<String, ?>>> configurations = new ArrayList<>();

	/** Bridges that Sluice calls itself, and that the client knows nothing of. */
	private final List<Bridge<?>> beside = new ArrayList<>();

	private Assembly(Map<String, Object> settings, Plugins plugins, boolean consumer) {
		this.settings = settings;
		this.plugins = plugins;
		// Configured from inside the client, plug-ins see its id and resolved variables.
		this.watch = new ClientWatch(consumer,
				(client, actual) -> this.configurations.forEach((each) -> each.accept(actual)), plugins::close);
		plugins.put(Slot.REPORTERS, Plugin.factory(() -> this.watch));
		plugins.install(settings, Slot.REPORTERS, Slot.SASL_LOGIN, Slot.SASL_CLIENT);
	}

	public static KafkaAdminClient admin(Map<String, Object> settings, Plugins plugins) {
		return (KafkaAdminClient) Admin.create(new Assembly(settings, plugins, false).settings);
	}

	public static <K, V> KafkaProducer<K, V> producer(Map<String, Object> settings, Plugins plugins) {
		Assembly assembly = new Assembly(settings, plugins, false);
		SerializerBridge<K> keys = assembly.serde(new SerializerBridge<>(), Slot.KEY_SERIALIZER);
		SerializerBridge<V> values = assembly.serde(new SerializerBridge<>(), Slot.VALUE_SERIALIZER);
		plugins.install(settings, Slot.PRODUCER_INTERCEPTORS, Slot.PARTITIONER);
		return new KafkaProducer<>(settings, unlessEmpty(keys), unlessEmpty(values));
	}

	public static <K, V> KafkaConsumer<K, V> consumer(Map<String, Object> settings, Plugins plugins) {
		Assembly assembly = new Assembly(settings, plugins, true);
		DeserializerBridge<K> keys = assembly.serde(new DeserializerBridge<>(), Slot.KEY_DESERIALIZER);
		DeserializerBridge<V> values = assembly.serde(new DeserializerBridge<>(), Slot.VALUE_DESERIALIZER);
		plugins.install(settings, Slot.CONSUMER_INTERCEPTORS);
		return new KafkaConsumer<>(settings, unlessEmpty(keys), unlessEmpty(values));
	}

	public static <K, V> ByteProducer<K, V> byteProducer(Map<String, Object> settings, Plugins plugins) {
		Assembly assembly = new Assembly(settings, plugins, false);
		SerializerBridge<K> keys = assembly.beside(assembly.serde(new SerializerBridge<>(), Slot.KEY_SERIALIZER));
		SerializerBridge<V> values = assembly.beside(assembly.serde(new SerializerBridge<>(), Slot.VALUE_SERIALIZER));
		ProducerInterceptorBridge<K, V> interceptor = assembly.beside(new ProducerInterceptorBridge<>(),
				Slot.PRODUCER_INTERCEPTORS);
		PartitionerBridge partitioner = assembly.beside(new PartitionerBridge(), Slot.PARTITIONER);
		KafkaProducer<byte[], byte[]> client = new KafkaProducer<>(settings, assembly.new KeyBytesOut(),
				new ByteArraySerializer());
		return new ByteProducer<>(client, keys.serde(), values.serde(), unlessEmpty(interceptor),
				unlessEmpty(partitioner), assembly.watch.resolver());
	}

	public static <K, V> ByteConsumer<K, V> byteConsumer(Map<String, Object> settings, Plugins plugins,
			Deserializer<byte[]> wire) {
		Assembly assembly = new Assembly(settings, plugins, true);
		DeserializerBridge<K> keys = assembly.beside(assembly.serde(new DeserializerBridge<>(), Slot.KEY_DESERIALIZER));
		DeserializerBridge<V> values = assembly
			.beside(assembly.serde(new DeserializerBridge<>(), Slot.VALUE_DESERIALIZER));
		ConsumerInterceptorBridge<K, V> interceptor = assembly.beside(new ConsumerInterceptorBridge<>(),
				Slot.CONSUMER_INTERCEPTORS);
		KafkaConsumer<byte[], byte[]> client = new KafkaConsumer<>(settings, assembly.new KeyBytesIn(), wire);
		return new ByteConsumer<>(client, keys.serde(), values.serde(), unlessEmpty(interceptor),
				assembly.watch.resolver());
	}

	private static <B extends Bridge<?>> @Nullable B unlessEmpty(B bridge) {
		return bridge.delegates().isEmpty() ? null : bridge;
	}

	private void connect(Bridge<?> bridge, Slot slot) {
		this.plugins.takeOverNamed(this.settings, slot);
		bridge.connect(this.plugins, slot);
	}

	private <B extends SerdeBridge<?>> B serde(B bridge, Slot slot) {
		connect(bridge, slot);
		this.configurations.add((actual) -> bridge.configureSerdes(actual, slot.isForKeys(), this.watch));
		return bridge;
	}

	private <B extends Bridge<?>> B beside(B bridge, Slot slot) {
		connect(bridge, slot);
		this.configurations.add(bridge::configurePlugins);
		return beside(bridge);
	}

	private <B extends Bridge<?>> B beside(B bridge) {
		this.beside.add(bridge);
		this.watch.inform(bridge);
		return bridge;
	}

	// Only a plug-in that the client holds is given its metrics, so the keys' serde
	// passes them on to those beside it.
	private final class KeyBytesOut extends ByteArraySerializer implements Monitorable {

		@Override
		public void withPluginMetrics(PluginMetrics metrics) {
			ScopedPluginMetrics.offer(metrics, Assembly.this.beside);
		}

	}

	private final class KeyBytesIn extends ByteArrayDeserializer implements Monitorable {

		@Override
		public void withPluginMetrics(PluginMetrics metrics) {
			ScopedPluginMetrics.offer(metrics, Assembly.this.beside);
		}

	}

}
