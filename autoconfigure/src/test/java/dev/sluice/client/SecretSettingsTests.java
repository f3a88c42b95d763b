package dev.sluice.client;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import org.apache.kafka.streams.StreamsBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class SecretSettingsTests {

	private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"app\" ";

	@TempDir
	Path folder;

	@ParameterizedTest
	@ValueSource(strings = { "password=\"my\"hunter2\";", "password=\"a\" hunter2;", "password=\"a\"; hunter2 hunter2;",
			"password=my hunter2;", "password=\"hunter2" })
	void aJaasSettingThatCannotBeParsedIsNeverQuoted(String password) {
		Map<String, Object> config = Clients.nowhere();
		config.putAll(Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN", "sasl.jaas.config",
				LOGIN + password));

		assertEachBuilderRefuses(config, "sasl.jaas.config", "hunter2");
	}

	@Test
	void aPasswordThatIsNoStringIsNeverQuoted() {
		Map<String, Object> config = Clients.nowhere();
		config.put("ssl.keystore.password", 987654321);

		assertEachBuilderRefuses(config, "ssl.keystore.password", "987654321");
	}

	private void assertEachBuilderRefuses(Map<String, Object> config, String setting, String secret) {
		StreamsBuilder topology = new StreamsBuilder();
		topology.stream("in").to("out");
		for (Supplier<?> build : List.<Supplier<?>>of(Clients.textProducer(config)::build,
				Clients.textConsumer(config)::build, new KafkaAdminClientBuilder(config)::build,
				new KafkaStreamsBuilder(topology.build(), config).withProperty("application.id", "secrets")
					.withProperty("state.dir", this.folder.toString())::build,
				() -> KafkaSource.builder()
					.config(config)
					.topic("in")
					.groupId("g")
					.build()
					.linkTo(new MemoryDestination<>())
					.execute(),
				() -> MemorySource.of(List.of("a"))
					.linkTo(KafkaDestination.builder(String.class).config(config).topic("out").build())
					.execute())) {
			assertThatThrownBy(build::get).hasMessageContaining(setting).satisfies((failure) -> {
				StringWriter trace = new StringWriter();
				failure.printStackTrace(new PrintWriter(trace));
				assertThat(trace.toString()).doesNotContain(secret);
			});
		}
	}

}
