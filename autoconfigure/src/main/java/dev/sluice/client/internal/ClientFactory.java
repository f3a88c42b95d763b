package dev.sluice.client.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.header.Headers;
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
public final class ClientFactory {

	private final Map<String, Object> settings;

	private final PluginRegistry plugins;

	private final ClientLifecycleReporter watch;

	private final List<Consumer<Map<String, ?>>> configurations = new ArrayList<>();

	/** Bridges that Sluice calls itself, and that the client knows nothing of. */
	private final List<ForwardingPlugin<?>> beside = new ArrayList<>();

	private ClientFactory(Map<String, Object> settings, PluginRegistry plugins, boolean consumer) {
		this.settings = settings;
		this.plugins = plugins;
		// Configured from inside the client, plug-ins see its id and resolved variables.
		this.watch = new ClientLifecycleReporter(consumer,
				(client, actual) -> this.configurations.forEach((each) -> each.accept(actual)), plugins::close);
		plugins.put(PluginType.REPORTERS, Plugin.factory(() -> this.watch));
		plugins.install(settings, PluginType.REPORTERS, PluginType.SASL_LOGIN, PluginType.SASL_CLIENT);
	}

	public static KafkaAdminClient admin(Map<String, Object> settings, PluginRegistry plugins) {
		return (KafkaAdminClient) Admin.create(new ClientFactory(settings, plugins, false).settings);
	}

	public static <K, V> KafkaProducer<K, V> producer(Map<String, Object> settings, PluginRegistry plugins) {
		ClientFactory assembly = new ClientFactory(settings, plugins, false);
		ForwardingSerializer<K> keys = assembly.serde(new ForwardingSerializer<>(), PluginType.KEY_SERIALIZER);
		ForwardingSerializer<V> values = assembly.serde(new ForwardingSerializer<>(), PluginType.VALUE_SERIALIZER);
		plugins.install(settings, PluginType.PRODUCER_INTERCEPTORS, PluginType.PARTITIONER);
		return new KafkaProducer<>(settings, unlessEmpty(keys), unlessEmpty(values));
	}

	public static <K, V> KafkaConsumer<K, V> consumer(Map<String, Object> settings, PluginRegistry plugins) {
		ClientFactory assembly = new ClientFactory(settings, plugins, true);
		ForwardingDeserializer<K> keys = assembly.serde(new ForwardingDeserializer<>(), PluginType.KEY_DESERIALIZER);
		ForwardingDeserializer<V> values = assembly.serde(new ForwardingDeserializer<>(),
				PluginType.VALUE_DESERIALIZER);
		plugins.install(settings, PluginType.CONSUMER_INTERCEPTORS);
		return new KafkaConsumer<>(settings, unlessEmpty(keys), unlessEmpty(values));
	}

	public static <K, V> ByteProducer<K, V> byteProducer(Map<String, Object> settings, PluginRegistry plugins) {
		ClientFactory assembly = new ClientFactory(settings, plugins, false);
		ForwardingSerializer<K> keys = assembly
			.beside(assembly.serde(new ForwardingSerializer<>(), PluginType.KEY_SERIALIZER));
		ForwardingSerializer<V> values = assembly
			.beside(assembly.serde(new ForwardingSerializer<>(), PluginType.VALUE_SERIALIZER));
		ForwardingProducerInterceptor<K, V> interceptor = assembly.beside(new ForwardingProducerInterceptor<>(),
				PluginType.PRODUCER_INTERCEPTORS);
		ForwardingPartitioner partitioner = assembly.beside(new ForwardingPartitioner(), PluginType.PARTITIONER);
		KafkaProducer<byte[], byte[]> client = new KafkaProducer<>(settings, assembly.new KeyBytesOut(),
				new ByteArraySerializer());
		return new ByteProducer<>(client, keys.serde(), values.serde(), unlessEmpty(interceptor),
				unlessEmpty(partitioner), assembly.watch.resolver());
	}

	public static <K, V> ByteConsumer<K, V> byteConsumer(Map<String, Object> settings, PluginRegistry plugins,
			Deserializer<byte[]> wire) {
		ClientFactory assembly = new ClientFactory(settings, plugins, true);
		ForwardingDeserializer<K> keys = assembly
			.beside(assembly.serde(new ForwardingDeserializer<>(), PluginType.KEY_DESERIALIZER));
		ForwardingDeserializer<V> values = assembly
			.beside(assembly.serde(new ForwardingDeserializer<>(), PluginType.VALUE_DESERIALIZER));
		ForwardingConsumerInterceptor<K, V> interceptor = assembly.beside(new ForwardingConsumerInterceptor<>(),
				PluginType.CONSUMER_INTERCEPTORS);
		KafkaConsumer<byte[], byte[]> client = new KafkaConsumer<>(settings, assembly.new KeyBytesIn(wire), wire);
		return new ByteConsumer<>(client, keys.serde(), values.serde(), unlessEmpty(interceptor),
				assembly.watch.resolver());
	}

	private static <B extends ForwardingPlugin<?>> @Nullable B unlessEmpty(B bridge) {
		return bridge.delegates().isEmpty() ? null : bridge;
	}

	private void connect(ForwardingPlugin<?> bridge, PluginType slot) {
		this.plugins.takeOverNamed(this.settings, slot);
		bridge.connect(this.plugins, slot);
	}

	private <B extends ForwardingSerde<?>> B serde(B bridge, PluginType slot) {
		connect(bridge, slot);
		this.configurations.add((actual) -> bridge.configureSerdes(actual, slot.isForKeys(), this.watch));
		return bridge;
	}

	private <B extends ForwardingPlugin<?>> B beside(B bridge, PluginType slot) {
		connect(bridge, slot);
		this.configurations.add(bridge::configurePlugins);
		return beside(bridge);
	}

	private <B extends ForwardingPlugin<?>> B beside(B bridge) {
		this.beside.add(bridge);
		this.watch.inform(bridge);
		return bridge;
	}

	// Only a plug-in that the client holds is given its metrics, so the keys' serde
	// passes them on to those beside it.
	private final class KeyBytesOut extends ByteArraySerializer implements Monitorable {

		@Override
		public void withPluginMetrics(PluginMetrics metrics) {
			ScopedPluginMetrics.offer(metrics, ClientFactory.this.beside);
		}

	}

	private final class KeyBytesIn extends ByteArrayDeserializer implements Monitorable {

		private final Deserializer<byte[]> wire;

		KeyBytesIn(Deserializer<byte[]> wire) {
			this.wire = wire;
		}

		@Override
		public byte[] deserialize(String topic, Headers headers, ByteBuffer data) {
			return this.wire.deserialize(topic, headers, data);
		}

		@Override
		public void withPluginMetrics(PluginMetrics metrics) {
			ScopedPluginMetrics.offer(metrics, ClientFactory.this.beside);
		}

	}

}
