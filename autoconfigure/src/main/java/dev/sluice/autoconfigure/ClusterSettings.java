package dev.sluice.autoconfigure;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.boot.kafka.autoconfigure.SslBundleSslEngineFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.internal.KafkaSettingNames;

/**
 * Provides the Kafka settings for each kind of client on a cluster. They contain only
 * what the user has set, and none of Boot's defaults.
 */
// The replacement of the deprecated build methods exists only from Boot 4.2 on.
@SuppressWarnings("removal")
final class ClusterSettings {

	private final KafkaProperties kafka;

	private final @Nullable KafkaConnectionDetails connection;

	private final SluiceProperties sluice;

	private final Environment environment;

	private final Map<String, Map<String, Object>> named = new LinkedHashMap<>();

	ClusterSettings(KafkaProperties kafka, @Nullable KafkaConnectionDetails connection, SluiceProperties sluice,
			@Nullable SslBundles bundles, Environment environment) {
		this.kafka = kafka;
		this.connection = connection;
		this.sluice = sluice;
		this.environment = environment;
		KafkaSettingNames.warnOfMisspelt("sluice", sluice);
		KafkaSettingNames.warnOfMisspelt("spring.kafka.properties", kafka.getProperties());
		KafkaSettingNames.warnOfMisspelt("spring.kafka.consumer.properties", kafka.getConsumer().getProperties());
		KafkaSettingNames.warnOfMisspelt("spring.kafka.producer.properties", kafka.getProducer().getProperties());
		KafkaSettingNames.warnOfMisspelt("spring.kafka.admin.properties", kafka.getAdmin().getProperties());
		sluice.clusters()
			.forEach((name, cluster) -> this.named.put(name, settingsOf("sluice.clusters." + name, cluster, bundles)));
	}

	Map<String, Object> producer(Endpoint endpoint) {
		return of(endpoint,
				() -> withoutDefaults(
						connected(this.kafka.buildProducerProperties(), KafkaConnectionDetails::getProducer),
						"producer", this.kafka.getProducer().getProperties(), "key.serializer", "value.serializer"));
	}

	Map<String, Object> consumer(Endpoint endpoint) {
		return of(endpoint,
				() -> withoutDefaults(
						connected(this.kafka.buildConsumerProperties(), KafkaConnectionDetails::getConsumer),
						"consumer", this.kafka.getConsumer().getProperties(), "key.deserializer", "value.deserializer",
						"isolation.level"));
	}

	Map<String, Object> admin(Endpoint endpoint) {
		return of(endpoint, () -> connected(this.kafka.buildAdminProperties(), KafkaConnectionDetails::getAdmin));
	}

	Map<String, Object> streams(Endpoint endpoint) {
		Map<String, Object> settings = of(endpoint,
				() -> connected(this.kafka.buildStreamsProperties(), KafkaConnectionDetails::getStreams));
		String id = this.kafka.getStreams().getApplicationId();
		settings.computeIfAbsent("application.id",
				(key) -> (id != null) ? id : this.environment.getProperty("spring.application.name"));
		return settings;
	}

	@Nullable String clusterId(Endpoint endpoint) {
		return cluster(endpoint).map(ClusterProperties::clusterId)
			.orElse((endpoint.cluster() == null) ? this.sluice.clusterId() : null);
	}

	ClusterProperties.Sasl sasl(Endpoint endpoint) {
		return cluster(endpoint).map(ClusterProperties::sasl).orElse(this.sluice.sasl());
	}

	private Optional<ClusterProperties> cluster(Endpoint endpoint) {
		String name = endpoint.cluster();
		if (name != null && !this.named.containsKey(name)) {
			throw new SluiceConfigurationException(
					"%s uses the cluster '%s', which is not declared.".formatted(endpoint, name),
					"Set sluice.clusters.%s.bootstrap-servers, or use one of %s.".formatted(name, this.named.keySet()));
		}
		return Optional.ofNullable(name).map(this.sluice.clusters()::get);
	}

	private Map<String, Object> of(Endpoint endpoint, Supplier<Map<String, Object>> standard) {
		Map<String, Object> settings = new LinkedHashMap<>(
				cluster(endpoint).map((cluster) -> this.named.get(endpoint.cluster())).orElseGet(standard));
		settings.putAll(endpoint.properties());
		return settings;
	}

	/**
	 * Applies the connection details over the properties, as Boot does for spring-kafka.
	 */
	private Map<String, Object> connected(Map<String, Object> settings,
			Function<KafkaConnectionDetails, KafkaConnectionDetails.Configuration> client) {
		if (this.connection != null) {
			KafkaConnectionDetails.Configuration details = client.apply(this.connection);
			settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, details.getBootstrapServers());
			if (StringUtils.hasLength(details.getSecurityProtocol())) {
				settings.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, details.getSecurityProtocol());
			}
			Optional.ofNullable(details.getSslBundle()).ifPresent((bundle) -> useBundle(settings, bundle));
		}
		return settings;
	}

	private static void useBundle(Map<String, Object> settings, SslBundle bundle) {
		settings.put(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG, SslBundleSslEngineFactory.class);
		settings.put(SslBundle.class.getName(), bundle);
	}

	/** Removes Boot's defaults for these keys, which would hide the common settings. */
	private Map<String, Object> withoutDefaults(Map<String, Object> settings, String kind, Map<String, String> own,
			String... keys) {
		for (String key : keys) {
			String property = "spring.kafka." + kind + "." + key.replace('.', '-');
			if (!own.containsKey(key) && !this.environment.containsProperty(property)) {
				settings.compute(key, (name, bootDefault) -> this.kafka.getProperties().get(name));
			}
		}
		return settings;
	}

	private Map<String, Object> settingsOf(String prefix, ClusterProperties cluster, @Nullable SslBundles bundles) {
		if (cluster.bootstrapServers().isEmpty()) {
			throw SluiceConfigurationException.missing(prefix + ".bootstrap-servers", "the addresses of its brokers");
		}
		Map<String, Object> settings = new LinkedHashMap<>(cluster.properties());
		settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, cluster.bootstrapServers());
		SecurityProtocol protocol = cluster.security().protocol();
		if (protocol != null) {
			settings.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, protocol.name());
		}
		String security = String.valueOf(settings.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG))
			.toUpperCase(Locale.ROOT);
		// Kafka would fall back on the JVM's login, which is the default cluster's.
		if (security.startsWith("SASL") && this.kafka.getJaas().isEnabled()
				&& !settings.containsKey(SaslConfigs.SASL_JAAS_CONFIG)) {
			throw SluiceConfigurationException.missing(prefix + ".properties.sasl.jaas.config",
					"this cluster's login, or it would be sent that of spring.kafka.jaas");
		}
		String bundle = cluster.ssl().bundle();
		if (bundle != null) {
			if (!security.endsWith("SSL")) {
				throw new SluiceConfigurationException(prefix + " has an SSL bundle, but would connect without TLS.",
						"Set " + prefix + ".security.protocol to SSL or SASL_SSL.");
			}
			if (bundles == null || !bundles.getBundleNames().contains(bundle)) {
				throw new SluiceConfigurationException(
						"%s.ssl.bundle names '%s', but there is no such SSL bundle.".formatted(prefix, bundle),
						"Declare it under spring.ssl.bundle.");
			}
			useBundle(settings, bundles.getBundle(bundle));
		}
		return settings;
	}

}
