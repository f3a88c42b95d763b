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
			"bearer.auth.credentials.source, OAUTHBEARER", "basic.auth.user.info, hunter2" })
	void aBadSettingIsNamed(String name, String value) {
		assertThatExceptionOfType(ConfigException.class).isThrownBy(() -> write(name, value))
			.withMessageContaining(name)
			.withMessageNotContaining("hunter2");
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
