package dev.sluice.schema;

import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ConfluentSettingsTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void plainKafkaClientsUseTheSerdesByClassName() {
		TestCluster cluster = TestCluster.shared();
		String topic = cluster.topic(1);
		this.registry.requireLogin("Basic " + Base64.getEncoder().encodeToString(bytes("app:a:b")));
		Map<String, Object> config = cluster.config("schema.registry.url", this.registry.url(),
				"basic.auth.credentials.source", "USER_INFO", "basic.auth.user.info", "app:a:b", "key.serializer",
				JsonSchemaSerializer.class, "value.serializer", JsonSchemaSerializer.class.getName(),
				"key.deserializer", JsonSchemaDeserializer.class, "value.deserializer", JsonSchemaDeserializer.class,
				"value.schema.id.serializer", "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer",
				"value.subject.name.strategy", "io.confluent.kafka.serializers.subject.RecordNameStrategy",
				"json.value.type", Parcel.class.getName(), "json.fail.invalid.schema", "true", "auto.offset.reset",
				"earliest");
		try (KafkaProducer<String, Parcel> producer = new KafkaProducer<>(config);
				KafkaConsumer<JsonNode, Parcel> consumer = new KafkaConsumer<>(config)) {
			ProducerRecord<String, Parcel> sentTwice = new ProducerRecord<>(topic, "k", Parcel.SEVEN);
			TestCluster.get(producer.send(sentTwice));
			TestCluster.get(producer.send(sentTwice));
			consumer.assign(cluster.partitions(topic));
			ConsumerRecord<JsonNode, Parcel> record = consumer.poll(Duration.ofMinutes(1)).iterator().next();
			assertThat(record.key().asText()).isEqualTo("k");
			assertThat(record.value()).isEqualTo(Parcel.SEVEN);
			assertThat(record.headers()).extracting(Header::key).containsExactly("__value_schema_id");
		}
		assertThat(this.registry.subjects()).containsExactly(topic + "-key", "Parcel");
	}

	@Test
	void theSettingsChooseTheSchema() {
		this.registry.add("t-value", "{}");
		this.registry.add("t-value", Parcel.SCHEMA);
		assertThat(write("use.schema.id", "1")).startsWith(0, 0, 0, 0, 1);
		assertThat(write("use.latest.version", true, "auto.register.schemas", false)).startsWith(0, 0, 0, 0, 2);
		assertThat(write("json.value.schema", "{ }", "auto.register.schemas", "false")).startsWith(0, 0, 0, 0, 1);
		assertThatExceptionOfType(InvalidConfigurationException.class).isThrownBy(() -> write("use.schema.id", 9))
			.withMessageContaining("no schema with id 9");
		this.registry.associate("c1", "t", "value", "associated");
		write("subject.name.strategy.kafka.cluster.id", "c1");
		write("subject.name.strategy.fallback.type", "topic_record");
		assertThat(this.registry.subjects()).endsWith("associated", "t-Parcel");
	}

	@ParameterizedTest
	@CsvSource({ "schema.registry.url,", "use.latest.version, perhaps", "value.subject.name.strategy, com.acme.Mine",
			"bearer.auth.credentials.source, OAUTHBEARER", "basic.auth.user.info, hunter2",
			"schema.registry.bearer.auth.credentials.source, OAUTHBEARER", "context.name.strategy, com.acme.Mine",
			"use.latest.with.metadata, major=2", "use.schema.guid, 1-2-3-4-5", "rule.executors, encrypt",
			"latest.cache.ttl.sec, 60", "propagate.schema.tags, true", "schema.format, resolved",
			"value.schema.id.serializer, com.acme.Mine", "value.schema.id.deserializer, com.acme.Mine",
			"proxy.host, hunter2", "json.write.dates.iso8601, false", "json.indent.output, true",
			"json.default.property.inclusion, NON_NULL", "json.envelope.detection, true",
			"json.schema.spec.version, draft_2020_12", "json.oneof.for.nullables, false",
			"json.fail.unknown.properties, false" })
	void aBadSettingIsNamed(String name, String value) {
		assertThatExceptionOfType(ConfigException.class).isThrownBy(() -> write(name, value))
			.withMessageContaining(name)
			.withMessageNotContaining("hunter2");
	}

	@Test
	void settingsThatAskForWhatHappensAnywayAreAccepted() {
		assertThat(write("json.write.dates.iso8601", true, "json.schema.spec.version", "DRAFT_7", "rule.executors",
				List.of(), "latest.cache.ttl.sec", -1, "context.name.strategy",
				"io.confluent.kafka.serializers.context.NullContextNameStrategy"))
			.isEqualTo(write());
	}

	@Test
	void aReaderIsNotStoppedByAWritersSettings() {
		JsonSchemaDeserializer<JsonNode> reader = new JsonSchemaDeserializer<>();
		reader.configure(Map.of("schema.registry.url", this.registry.url(), "json.fail.unknown.properties", false,
				"json.write.dates.iso8601", false), false);
		assertThat(reader.deserialize("t", write()).get("id").asInt()).isEqualTo(7);
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "schema.registry." })
	void theLogicalClusterThePoolAndOtherHeadersGoWithEveryRequest(String prefix) {
		this.registry.requireHeaders(Map.of("Authorization", "Bearer abc", "target-sr-cluster", "lsrc-1",
				"Confluent-Identity-Pool-Id", "pool-2", "X-Tenant", "acme"));
		assertThat(write(prefix + "bearer.auth.token", "abc", prefix + "bearer.auth.logical.cluster", "lsrc-1",
				prefix + "bearer.auth.identity.pool.id", "pool-2", "request.header.X-Tenant", "acme"))
			.isNotEmpty();
	}

	@Test
	void aRuleCanBeIgnoredByName() {
		StubRegistry.addRule(this.registry.add("t-value", "{}"), "domainRules", "CEL", "WRITE");
		assertThat(write("use.latest.version", true, "ignore.rules", "other, protect")).isNotEmpty();
	}

	@Test
	void aSecretThatCannotBeUsedIsNotQuoted() {
		for (Object[] settings : List.of(new Object[] { "bearer.auth.token", "4711 4711" },
				new Object[] { "request.header.X-Key", "4711\r\nHost: other" },
				new Object[] { "request.header.Host", "4711" },
				new Object[] { "schema.registry.ssl.truststore.password", 4711,
						"schema.registry.ssl.truststore.location", TestKeys.STORE.toString() },
				new Object[] { "schema.registry.ssl.keystore.key", "4711", "schema.registry.ssl.keystore.type", "PEM",
						"schema.registry.ssl.keystore.certificate.chain", "4711" })) {
			assertThatExceptionOfType(ConfigException.class).isThrownBy(() -> write(settings))
				.withNoCause()
				.satisfies((ex) -> assertThat(ex.getMessage().replace(TestKeys.STORE.toString(), ""))
					.doesNotContain("4711"));
		}
		assertThat(this.registry.requests()).isEmpty();
	}

	@Test
	void tlsNeedsATrustedCertificate() throws Exception {
		try (StubRegistry secure = new StubRegistry(TestKeys.serverContext())) {
			assertThatExceptionOfType(AuthenticationException.class)
				.isThrownBy(() -> write("schema.registry.url", secure.url()));
			write("schema.registry.url", secure.url(), "schema.registry.ssl.truststore.location",
					TestKeys.STORE.toString(), "schema.registry.ssl.truststore.password", TestKeys.PASSWORD);
			assertThat(secure.subjects()).containsExactly("t-value");
		}
	}

	private byte[] write(Object... settings) {
		Map<String, Object> config = new HashMap<>(Map.of("schema.registry.url", List.of(this.registry.url())));
		for (int i = 0; i < settings.length; i += 2) {
			config.put((String) settings[i], settings[i + 1]);
		}
		JsonSchemaSerde<Parcel> serde = new JsonSchemaSerde<>();
		serde.configure(config, false);
		return serde.serializer().serialize("t", Parcel.SEVEN);
	}

}
