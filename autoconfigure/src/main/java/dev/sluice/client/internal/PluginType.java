package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

/**
 * A kind of Kafka plug-in, with the setting that names its classes.
 *
 * @param key the setting's name
 * @param list whether it holds several plug-ins
 * @param pluginInterface the interface of its plug-ins
 * @param forwarder the {@link ForwardingPlugin} that Kafka is told to create
 */
public record PluginType(String key, boolean list, Class<?> pluginInterface, Class<?> forwarder) {

	public static final PluginType KEY_SERIALIZER = new PluginType(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, false,
			Serializer.class, ForwardingSerializer.class);

	public static final PluginType VALUE_SERIALIZER = new PluginType(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG,
			false, Serializer.class, ForwardingSerializer.class);

	public static final PluginType KEY_DESERIALIZER = new PluginType(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
			false, Deserializer.class, ForwardingDeserializer.class);

	public static final PluginType VALUE_DESERIALIZER = new PluginType(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
			false, Deserializer.class, ForwardingDeserializer.class);

	public static final PluginType PRODUCER_INTERCEPTORS = new PluginType(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
			true, ProducerInterceptor.class, ForwardingProducerInterceptor.class);

	public static final PluginType CONSUMER_INTERCEPTORS = new PluginType(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
			true, ConsumerInterceptor.class, ForwardingConsumerInterceptor.class);

	public static final PluginType PARTITIONER = new PluginType(ProducerConfig.PARTITIONER_CLASS_CONFIG, false,
			Partitioner.class, ForwardingPartitioner.class);

	public static final PluginType REPORTERS = new PluginType(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, true,
			MetricsReporter.class, ForwardingMetricsReporter.class);

	public static final PluginType SASL_LOGIN = new PluginType(SaslConfigs.SASL_LOGIN_CALLBACK_HANDLER_CLASS, false,
			AuthenticateCallbackHandler.class, ForwardingSaslHandler.Login.class);

	public static final PluginType SASL_CLIENT = new PluginType(SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS, false,
			AuthenticateCallbackHandler.class, ForwardingSaslHandler.Client.class);

	public boolean isForKeys() {
		return this.key.startsWith("key.");
	}

	/**
	 * Puts the forwarding class into the settings. It is appended to a list, and replaces
	 * a single class.
	 * @param settings the settings to change
	 * @param name the key, perhaps with a prefix
	 */
	void addForwarder(Map<String, Object> settings, String name) {
		Object present = settings.get(name);
		if (!this.list) {
			settings.put(name, this.forwarder);
		}
		else if (present instanceof String names && !names.isBlank()) {
			// It stays a String, because Kafka resolves ${provider:..} only in Strings.
			settings.put(name, names + "," + this.forwarder.getName());
		}
		else {
			List<Object> entries = new ArrayList<>();
			if (present instanceof Collection<?> named) {
				entries.addAll(named);
			}
			else if (present instanceof Class<?> named) {
				entries.add(named);
			}
			else if (present == null && equals(REPORTERS)) {
				// Setting the key would otherwise drop Kafka's default reporter.
				entries.add(JmxReporter.class.getName());
			}
			else if (present != null && !(present instanceof String)) {
				throw new ConfigException(name + " takes class names. Hand instances to the builder instead.");
			}
			entries.add(this.forwarder.getName());
			settings.put(name, entries);
		}
	}

}
