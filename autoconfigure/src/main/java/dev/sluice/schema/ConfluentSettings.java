package dev.sluice.schema;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

import javax.net.ssl.SSLParameters;

import dev.sluice.schema.internal.SerdeSettings;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/**
 * Reads the settings that all of Confluent's serdes share, whatever their schema
 * language. One that would change the bytes or the subjects is followed or refused.
 */
final class ConfluentSettings {

	private static final String PREFIX = "schema.registry.";

	private static final Map<String, SubjectStrategy> STRATEGIES = Map.of("AssociatedNameStrategy",
			SubjectStrategy.ASSOCIATED, "TopicNameStrategy", SubjectStrategy.TOPIC, "RecordNameStrategy",
			SubjectStrategy.RECORD, "TopicRecordNameStrategy", SubjectStrategy.TOPIC_RECORD);

	private static final Map<String, SubjectStrategy> FALLBACKS = Map.of("TOPIC", SubjectStrategy.TOPIC, "RECORD",
			SubjectStrategy.RECORD, "TOPIC_RECORD", SubjectStrategy.TOPIC_RECORD, "NONE", SubjectStrategy.NONE);

	private final SerdeSettings settings;

	private ConfluentSettings(SerdeSettings settings) {
		this.settings = settings;
	}

	/** Creates a schema language's format, and applies the shared settings to it. */
	static <T> RegistryFormat<T, ?> format(SerdeSettings settings,
			BiFunction<RegistryClient, SerdeSettings, RegistryFormat<T, ?>> language) {
		ConfluentSettings shared = new ConfluentSettings(settings);
		return shared.applyTo(language.apply(shared.registry(), settings));
	}

	private <T> RegistryFormat<T, ?> applyTo(RegistryFormat<T, ?> format) {
		refuseUnsupported();
		String part = this.settings.part();
		this.settings.number("use.schema.id").filter((id) -> id >= 0).ifPresent(format::schemaId);
		this.settings.flag("use.latest.version").ifPresent(format::useLatest);
		this.settings.flag("auto.register.schemas").ifPresent(format::register);
		this.settings.flag("normalize.schemas").ifPresent(format::normalize);
		this.settings.choice(part + ".subject.name.strategy", STRATEGIES).ifPresent(format::subjectStrategy);
		this.settings.choice("subject.name.strategy.fallback.type", FALLBACKS).ifPresent(format::subjectFallback);
		this.settings.text("subject.name.strategy.kafka.cluster.id").ifPresent(format::clusterId);
		this.settings
			.choice(part + ".schema.id.serializer",
					Map.of("PrefixSchemaIdSerializer", false, "HeaderSchemaIdSerializer", true))
			.ifPresent(format::idInHeader);
		this.settings.text("ignore.rules").ifPresent((names) -> format.ignoreRules(names.split("\\s*,\\s*")));
		return format;
	}

	private void refuseUnsupported() {
		this.settings.refuse("context.name.strategy", "Put the context in the URL, as in https://host/contexts/.prod",
				"NullContextNameStrategy");
		this.settings.refuse("rule.executors", "Data contract rules are not run");
		this.settings.refuse("use.latest.with.metadata", "Name the schema with use.schema.id");
		this.settings.refuse("use.schema.guid", "Name the schema with use.schema.id");
		if (!this.settings.writes()) {
			this.settings.refuse(this.settings.part() + ".schema.id.deserializer",
					"The id is always taken from the header if there is one, else from the prefix",
					"DualSchemaIdDeserializer");
			return;
		}
		this.settings.refuse("latest.cache.ttl.sec",
				"The latest schema is looked up once, so restart to use a newer one", "-1");
		this.settings.refuse("propagate.schema.tags", "Register the schema with its tags yourself", "false");
		this.settings.refuse("schema.format", "Remove it");
	}

	private RegistryClient registry() {
		RegistryClient.Builder client = RegistryClient.builder(this.settings.text(PREFIX + "url")
			.orElseThrow(() -> new ConfigException("A Schema Registry serde needs the setting " + PREFIX + "url")));
		this.settings.number(spelling("http.read.timeout.ms")).map(Duration::ofMillis).ifPresent(client::timeout);
		this.settings.number(spelling("max.retries")).ifPresent(client::retries);
		this.settings.number(spelling("retries.wait.ms")).map(Duration::ofMillis).ifPresent(client::retryWait);
		this.settings.refuse(spelling("proxy.host"), "Set the JVM's https.proxyHost and https.proxyPort instead");
		this.settings.withPrefix("request.header.").forEach(client::header);
		configureLogin(client);
		configureTls(client);
		return client.build();
	}

	/** Confluent's client takes each of its settings with or without the prefix. */
	private String spelling(String name) {
		return this.settings.text(name).isPresent() ? name : PREFIX + name;
	}

	private void configureLogin(RegistryClient.Builder client) {
		this.settings.refuse(spelling("basic.auth.credentials.source"), "Give the login in basic.auth.user.info",
				"USER_INFO", "URL");
		this.settings.refuse(spelling("bearer.auth.credentials.source"),
				"For a token that changes, build a RegistryClient with bearerToken(supplier)", "STATIC_TOKEN");
		this.settings.text(spelling("basic.auth.user.info")).ifPresent((userInfo) -> {
			String[] parts = userInfo.split(":", 2);
			if (parts.length < 2) {
				throw new ConfigException("basic.auth.user.info must have the form user:password");
			}
			client.basicAuth(parts[0], parts[1]);
		});
		this.settings.text(spelling("bearer.auth.token")).ifPresent(client::bearerToken);
		this.settings.text(spelling("bearer.auth.logical.cluster")).ifPresent(client::logicalCluster);
		this.settings.text(spelling("bearer.auth.identity.pool.id")).ifPresent(client::identityPoolId);
	}

	private void configureTls(RegistryClient.Builder client) {
		Map<String, String> ssl = new HashMap<>();
		this.settings.withPrefix(PREFIX + "ssl.").forEach((name, value) -> ssl.put("ssl." + name, value));
		if (ssl.isEmpty()) {
			return;
		}
		try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
			factory.configure(new ConfigDef().withClientSslSupport().parse(ssl));
			SSLParameters parameters = factory.createClientSslEngine("", -1, "https").getSSLParameters();
			client.tls(factory.sslContext(), parameters);
		}
		catch (KafkaException ex) {
			throw new ConfigException("Cannot use the " + PREFIX + "ssl.* settings: " + ex.getMessage());
		}
	}

}
