package dev.sluice.schema;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

import javax.net.ssl.SSLParameters;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/**
 * Reads a client's settings under the names of Confluent's serdes.
 */
final class ConfluentSettings {

	private static final String PREFIX = "schema.registry.";

	private static final Map<String, SubjectStrategy> STRATEGIES = Map.of("AssociatedNameStrategy",
			SubjectStrategy.ASSOCIATED, "TopicNameStrategy", SubjectStrategy.TOPIC, "RecordNameStrategy",
			SubjectStrategy.RECORD, "TopicRecordNameStrategy", SubjectStrategy.TOPIC_RECORD);

	private static final Map<String, SubjectStrategy> FALLBACKS = Map.of("TOPIC", SubjectStrategy.TOPIC, "RECORD",
			SubjectStrategy.RECORD, "TOPIC_RECORD", SubjectStrategy.TOPIC_RECORD, "NONE", SubjectStrategy.NONE);

	private final Map<String, ?> configs;

	private final String part;

	ConfluentSettings(Map<String, ?> configs, boolean key) {
		this.configs = configs;
		this.part = key ? "key" : "value";
	}

	Class<?> rowType() {
		return get("json." + this.part + ".type", ConfigDef.Type.CLASS).<Class<?>>map(Class.class::cast)
			.orElse(JsonNode.class);
	}

	<T> JsonSchemaFormat<T> format(Class<?> type) {
		JsonSchemaFormat<T> format = JsonSchemaFormat.ofType(registry(), type);
		text("json." + this.part + ".schema").ifPresent(format::schema);
		number("use.schema.id").filter((id) -> id >= 0).ifPresent(format::schemaId);
		flag("use.latest.version").ifPresent(format::useLatest);
		flag("auto.register.schemas").ifPresent(format::register);
		flag("normalize.schemas").ifPresent(format::normalize);
		flag("json.fail.invalid.schema").ifPresent((on) -> format.validateWrites(on).validateReads(on));
		choice(this.part + ".subject.name.strategy", STRATEGIES).ifPresent(format::subjectStrategy);
		choice("subject.name.strategy.fallback.type", FALLBACKS).ifPresent(format::subjectFallback);
		text("subject.name.strategy.kafka.cluster.id").ifPresent(format::clusterId);
		choice(this.part + ".schema.id.serializer",
				Map.of("PrefixSchemaIdSerializer", false, "HeaderSchemaIdSerializer", true))
			.ifPresent(format::idInHeader);
		return format;
	}

	private RegistryClient registry() {
		Object urls = this.configs.get(PREFIX + "url");
		if (urls == null) {
			throw new ConfigException("A JSON Schema serde needs the setting " + PREFIX + "url");
		}
		RegistryClient.Builder client = RegistryClient.builder((urls instanceof Collection<?> list)
				? list.stream().map(String::valueOf).collect(Collectors.joining(",")) : urls.toString());
		number("http.read.timeout.ms").map(Duration::ofMillis).ifPresent(client::timeout);
		number("max.retries").ifPresent(client::retries);
		number("retries.wait.ms").map(Duration::ofMillis).ifPresent(client::retryWait);
		logIn(client);
		secure(client);
		return client.build();
	}

	private void logIn(RegistryClient.Builder client) {
		// Read to refuse the sources that are not supported.
		choice("basic.auth.credentials.source", Map.of("USER_INFO", true, "URL", true));
		choice("bearer.auth.credentials.source", Map.of("STATIC_TOKEN", true));
		secret("basic.auth.user.info").or(() -> secret(PREFIX + "basic.auth.user.info")).ifPresent((userInfo) -> {
			String[] parts = userInfo.split(":", 2);
			if (parts.length < 2) {
				throw new ConfigException("basic.auth.user.info must have the form user:password");
			}
			client.basicAuth(parts[0], parts[1]);
		});
		secret("bearer.auth.token").ifPresent(client::bearerToken);
	}

	private void secure(RegistryClient.Builder client) {
		Map<String, Object> ssl = new HashMap<>();
		this.configs.keySet()
			.stream()
			.filter((name) -> name.startsWith(PREFIX + "ssl."))
			.forEach((name) -> ssl.put(name.substring(PREFIX.length()), this.configs.get(name)));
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

	/** Confluent's classes are not on the class path, so only their names count. */
	private <V> Optional<V> choice(String name, Map<String, V> choices) {
		Object given = this.configs.get(name);
		return ((given instanceof Class<?> type) ? Optional.of(type.getName()) : text(name))
			.map((value) -> choices.entrySet()
				.stream()
				.filter((choice) -> choice.getKey().equalsIgnoreCase(value.substring(value.lastIndexOf('.') + 1)))
				.findFirst()
				.orElseThrow(() -> new ConfigException(name, value, "Use one of " + new TreeSet<>(choices.keySet())))
				.getValue());
	}

	private Optional<String> text(String name) {
		return get(name, ConfigDef.Type.STRING).map(String.class::cast).filter((text) -> !text.isEmpty());
	}

	private Optional<String> secret(String name) {
		return Optional.<Object>ofNullable(this.configs.get(name))
			.map((value) -> (value instanceof Password password) ? password.value() : value.toString().strip())
			.filter((text) -> !text.isEmpty());
	}

	private Optional<Boolean> flag(String name) {
		return get(name, ConfigDef.Type.BOOLEAN).map(Boolean.class::cast);
	}

	private Optional<Integer> number(String name) {
		return get(name, ConfigDef.Type.INT).map(Integer.class::cast);
	}

	private Optional<Object> get(String name, ConfigDef.Type type) {
		return Optional.ofNullable(ConfigDef.parseType(name, this.configs.get(name), type));
	}

}
