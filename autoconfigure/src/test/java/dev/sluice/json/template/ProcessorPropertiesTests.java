package dev.sluice.json.template;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

import dev.sluice.json.TemplateException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ProcessorPropertiesTests {

	@TempDir
	Path folder;

	@Test
	void aPrefixedKeyBeatsABareOneUnderEitherName() throws IOException {
		ProcessorProperties file = read("""
				\uFEFF# Written on Windows
				producer.linger.ms = 7\s\s
				queue.buffering.max.ms=0.5

				metadata.broker.list=one, two:9093
				consumer.client.id=a=b#c\\n
				processor.worker.threads=2
				processor.channel.capacity=9
				processor.journal.enabled=true
				queued.min.messages=5
				""".replace("\n", "\r\n"));
		assertThat(file.producer()).containsOnly(entry("linger.ms", "7"),
				entry("bootstrap.servers", "one:9092,two:9093"));
		assertThat(file.consumer()).containsOnly(entry("client.id", "a=b#c\\n"),
				entry("bootstrap.servers", "one:9092,two:9093"));
		assertThat(file.workers()).isEqualTo(2);
		assertThat(file.channelCapacity()).hasValue(9);
		assertThat(file.queueSize()).isEqualTo(100_000);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|',
			textBlock = """
					queue.buffering.max.kbytes=2097151  | buffer.memory=2147482624
					message.send.max.retries=3          | retries=3
					message.max.bytes=5000              | max.request.size=5000
					message.timeout.ms=0                | delivery.timeout.ms=2147483647
					message.timeout.ms=5000             | request.timeout.ms=4000
					compression.codec=LZ4               | compression.type=lz4
					max.in.flight=1000000               | max.in.flight.requests.per.connection=5
					request.required.acks=1             | max.in.flight.requests.per.connection=1
					request.required.acks=1             | enable.idempotence=false
					request.required.acks=-1            | acks=-1
					socket.send.buffer.bytes=0          | send.buffer.bytes=-1
					socket.receive.buffer.bytes=9       | receive.buffer.bytes=9
					fetch.wait.max.ms=9                 | fetch.max.wait.ms=9
					fetch.message.max.bytes=9           | max.partition.fetch.bytes=9
					auto.offset.reset=smallest          | auto.offset.reset=earliest
					auto.offset.reset=largest           | auto.offset.reset=latest
					auto.offset.reset=error             | auto.offset.reset=none
					partition.assignment.strategy=range | partition.assignment.strategy=org.apache.kafka.clients.consumer.RangeAssignor
					""")
	void translatesIntoSettingsThatTheJavaClientsAccept(String line, String expected) throws IOException {
		ProcessorProperties file = read(line);
		Map<String, Object> all = new HashMap<>(file.consumer());
		all.putAll(file.producer());
		assertThat(all).containsEntry(expected.split("=", 2)[0], expected.split("=", 2)[1]);
		all.putAll(Map.of("bootstrap.servers", "localhost:9092", "key.serializer", ByteArraySerializer.class,
				"value.serializer", ByteArraySerializer.class));
		ProducerConfig config = new ProducerConfig(all);
		assertThat(config.getInt("delivery.timeout.ms") - config.getLong("linger.ms"))
			.isGreaterThanOrEqualTo(config.getInt("request.timeout.ms"));
	}

	@Test
	void aPasswordReachesTheLoginModuleAsItWasTyped() throws IOException {
		String password = "p\"a\\s;s #é=\\n";
		ProcessorProperties file = read("sasl.mechanisms=SCRAM-SHA-512\nsasl.username=app\nsasl.password=" + password);
		var login = JaasContext
			.loadClientContext(Map.of("sasl.jaas.config", new Password(file.consumer().get("sasl.jaas.config"))))
			.configurationEntries()
			.get(0);
		assertThat(login.getLoginModuleName()).endsWith("ScramLoginModule");
		assertThat(login.getOptions().get("password")).isEqualTo(password);
		assertThat(file.toString()).doesNotContain("app");
	}

	@Test
	void anEmptyUserNameIsAnIncompleteLogin() {
		assertThatExceptionOfType(TemplateException.class)
			.isThrownBy(() -> read("sasl.mechanisms=PLAIN\nsasl.username=\nsasl.password=x"))
			.withMessageContaining("the login is incomplete");
	}

	@Test
	void certificateFilesBecomePemStores() throws IOException {
		ProcessorProperties file = read("ssl.ca.location=" + Files.writeString(this.folder.resolve("ca"), "CA")
				+ "\nssl.certificate.location=" + Files.writeString(this.folder.resolve("crt"), "CRT")
				+ "\nssl.key.location=" + Files.writeString(this.folder.resolve("key"), "KEY"));
		assertThat(file.producer()).containsOnly(entry("ssl.truststore.type", "PEM"),
				entry("ssl.truststore.certificates", "CA"), entry("ssl.keystore.type", "PEM"),
				entry("ssl.keystore.certificate.chain", "CRT"), entry("ssl.keystore.key", "KEY"));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			enable.ssl.certificate.verification=false | enable.ssl.certificate.verification has no translation
			consumer.ssl.crl.location=hunter2         | ssl.crl.location has no translation
			sasl.kerberos.keytab=hunter2              | sasl.kerberos.keytab has no translation
			sasl.password=hunter2                     | the login is incomplete
			hunter2AbC==                              | line 1 is not a setting
			bootstrap.servers=app:hunter2@broker:9092 | bootstrap.servers is not a list of brokers
			bootstrap.servers=broker # hunter2        | comment on a line of its own
			ssl.key.location=-----BEGIN KEY hunter2   | ssl.key.location holds PEM text
			sasl.password: hunter2=                   | line 1 is not a setting
			ssl.ca.location=absent.pem                | absent.pem: there is no such file
			processor.worker.threads=0                | processor.worker.threads is 0
			processor.queue.size=9 # nine             | comment on a line of its own
			auto.offset.reset=smallest.               | auto.offset.reset is 'smallest.'
			processor.workers=1                       | processor.workers is unknown
			""")
	void refusesWhatItCannotHonourWithoutShowingSecrets(String line, String problem) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> read(line))
			.withMessageContainingAll("processor.properties: ", problem)
			.satisfies((ex) -> assertThat(Throwables.getStackTrace(ex)).doesNotContain("hunter2"));
	}

	private ProcessorProperties read(String text) throws IOException {
		return ProcessorProperties.read(Files.writeString(this.folder.resolve("processor.properties"), text),
				ConsumerConfig.configNames(), ProducerConfig.configNames());
	}

}
