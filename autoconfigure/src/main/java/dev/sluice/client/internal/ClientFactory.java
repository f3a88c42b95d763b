package dev.sluice.client.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.consumer.ConsumerConfig;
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
 * Creates one client from its settings and plug-ins. The plug-ins close when the client
 * does.
 */
public final class ClientFactory {

	private final Map<String, Object> settings;

	private final PluginRegistry plugins;

	private final ClientLifecycleReporter reporter;

	private final List<Consumer<Map<String, ?>>> configurations = new ArrayList<>();

	/**
	 * The plug-ins that Sluice calls itself, which are not passed to the Kafka client.
	 */
	private final List<ForwardingPlugin<?>> calledBySluice = new ArrayList<>();

	private ClientFactory(Map<String, Object> settings, PluginRegistry plugins, boolean consumer) {
		this.settings = settings;
		this.plugins = plugins;
		// Plug-ins are configured from the client's constructor, so that they see its
		// client.id and the values of config providers.
		this.reporter = new ClientLifecycleReporter(consumer,
				(client, actual) -> this.configurations.forEach((each) -> each.accept(actual)), plugins::close);
		plugins.put(PluginType.REPORTERS, Plugin.factory(() -> this.reporter));
		plugins.install(settings, PluginType.REPORTERS, PluginType.SASL_LOGIN, PluginType.SASL_CLIENT);
	}

	public static KafkaAdminClient admin(Map<String, Object> settings, PluginRegistry plugins) {
		return (KafkaAdminClient) Admin.create(new ClientFactory(settings, plugins, false).settings);
	}

	public static <K, V> KafkaProducer<K, V> producer(Map<String, Object> settings, PluginRegistry plugins) {
		ClientFactory factory = new ClientFactory(settings, plugins, false);
		ForwardingSerializer<K> keys = factory.serde(new ForwardingSerializer<>(), PluginType.KEY_SERIALIZER);
		ForwardingSerializer<V> values = factory.serde(new ForwardingSerializer<>(), PluginType.VALUE_SERIALIZER);
		plugins.install(settings, PluginType.PRODUCER_INTERCEPTORS, PluginType.PARTITIONER);
		return new KafkaProducer<>(settings, unlessEmpty(keys), unlessEmpty(values));
	}

	public static <K, V> KafkaConsumer<K, V> consumer(Map<String, Object> settings, PluginRegistry plugins) {
		ClientFactory factory = new ClientFactory(settings, plugins, true);
		ForwardingDeserializer<K> keys = factory.serde(new ForwardingDeserializer<>(), PluginType.KEY_DESERIALIZER);
		ForwardingDeserializer<V> values = factory.serde(new ForwardingDeserializer<>(), PluginType.VALUE_DESERIALIZER);
		plugins.install(settings, PluginType.CONSUMER_INTERCEPTORS);
		SecuritySettingsCheck.beforeConsumer(settings);
		return new KafkaConsumer<>(settings, unlessEmpty(keys), unlessEmpty(values));
	}

	public static <K, V> ByteProducer<K, V> byteProducer(Map<String, Object> settings, PluginRegistry plugins) {
		ClientFactory factory = new ClientFactory(settings, plugins, false);
		ForwardingSerializer<K> keys = factory
			.keepOutsideClient(factory.serde(new ForwardingSerializer<>(), PluginType.KEY_SERIALIZER));
		ForwardingSerializer<V> values = factory
			.keepOutsideClient(factory.serde(new ForwardingSerializer<>(), PluginType.VALUE_SERIALIZER));
		ForwardingProducerInterceptor<K, V> interceptor = factory
			.keepOutsideClient(new ForwardingProducerInterceptor<>(), PluginType.PRODUCER_INTERCEPTORS);
		ForwardingPartitioner partitioner = factory.keepOutsideClient(new ForwardingPartitioner(),
				PluginType.PARTITIONER);
		KafkaProducer<byte[], byte[]> client = new KafkaProducer<>(settings, factory.new KeyBytesOut(),
				new ByteArraySerializer());
		return new ByteProducer<>(client, keys.serde(), values.serde(), unlessEmpty(interceptor),
				unlessEmpty(partitioner), factory.reporter.resolver());
	}

	public static <K, V> ByteConsumer<K, V> byteConsumer(Map<String, Object> settings, PluginRegistry plugins,
			Deserializer<byte[]> wire) {
		ClientFactory factory = new ClientFactory(settings, plugins, true);
		ForwardingDeserializer<K> keys = factory
			.keepOutsideClient(factory.serde(new ForwardingDeserializer<>(), PluginType.KEY_DESERIALIZER));
		ForwardingDeserializer<V> values = factory
			.keepOutsideClient(factory.serde(new ForwardingDeserializer<>(), PluginType.VALUE_DESERIALIZER));
		ForwardingConsumerInterceptor<K, V> interceptor = factory
			.keepOutsideClient(new ForwardingConsumerInterceptor<>(), PluginType.CONSUMER_INTERCEPTORS);
		SecuritySettingsCheck.beforeConsumer(settings);
		KafkaConsumer<byte[], byte[]> client = new KafkaConsumer<>(settings, factory.new KeyBytesIn(wire), wire);
		return new ByteConsumer<>(client, keys.serde(), values.serde(), unlessEmpty(interceptor),
				factory.reporter.resolver());
	}

	/**
	 * Creates an admin client that connects as another client does, without its
	 * reporters.
	 */
	static Admin adminLike(Map<String, ?> clientSettings) {
		Map<String, Object> settings = new HashMap<>(clientSettings);
		settings.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, List.of());
		settings.remove(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
		return Admin.create(settings);
	}

	static boolean usesConsumerProtocol(Map<String, ?> settings) {
		return "consumer".equalsIgnoreCase(String.valueOf(settings.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG)));
	}

	private static <B extends ForwardingPlugin<?>> @Nullable B unlessEmpty(B forwarder) {
		return forwarder.delegates().isEmpty() ? null : forwarder;
	}

	private void connect(ForwardingPlugin<?> forwarder, PluginType pluginType) {
		this.plugins.moveConfiguredClasses(this.settings, pluginType);
		forwarder.connect(this.plugins, pluginType);
	}

	private <B extends ForwardingSerde<?>> B serde(B forwarder, PluginType pluginType) {
		connect(forwarder, pluginType);
		this.configurations.add((actual) -> forwarder.configureSerdes(actual, pluginType.isForKeys(), this.reporter));
		return forwarder;
	}

	private <B extends ForwardingPlugin<?>> B keepOutsideClient(B forwarder, PluginType pluginType) {
		connect(forwarder, pluginType);
		this.configurations.add(forwarder::configurePlugins);
		return keepOutsideClient(forwarder);
	}

	private <B extends ForwardingPlugin<?>> B keepOutsideClient(B forwarder) {
		this.calledBySluice.add(forwarder);
		this.reporter.addListener(forwarder);
		return forwarder;
	}

	// Kafka gives plug-in metrics only to its own plug-ins, so the key serde passes them
	// on to those that Sluice calls.
	private final class KeyBytesOut extends ByteArraySerializer implements Monitorable {

		@Override
		public void withPluginMetrics(PluginMetrics metrics) {
			ScopedPluginMetrics.offer(metrics, ClientFactory.this.calledBySluice);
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
			ScopedPluginMetrics.offer(metrics, ClientFactory.this.calledBySluice);
		}

	}

}
