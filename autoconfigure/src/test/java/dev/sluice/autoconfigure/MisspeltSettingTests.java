package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;

import dev.sluice.autoconfigure.internal.KafkaSettingNames;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;

import static org.assertj.core.api.Assertions.assertThat;

@Isolated
class MisspeltSettingTests {

	private final Logger logger = (Logger) LoggerFactory.getLogger(KafkaSettingNames.class);

	private final ListAppender<ILoggingEvent> log = new ListAppender<>();

	private final ApplicationContextRunner app = Apps.bare()
		.withConfiguration(AutoConfigurations.of(StreamsAutoConfiguration.class))
		.withPropertyValues("sluice.sources.in.topic=a", "sluice.sources.in.group-id=g",
				"sluice.destinations.out.topic=b", "sluice.clusters.far.bootstrap-servers=127.0.0.1:1",
				"sluice.streams.my-copy.input-topic=a", "sluice.streams.my-copy.output-topic=b",
				"sluice.stream-defaults.auto-start=false");

	@BeforeEach
	void captureTheLog() {
		this.log.start();
		this.logger.addAppender(this.log);
		this.logger.setAdditive(false);
		this.logger.setLevel(Level.WARN);
	}

	@AfterEach
	void releaseTheLog() {
		this.logger.detachAppender(this.log);
		this.logger.setAdditive(true);
		this.logger.setLevel(null);
	}

	@Test
	void eachMapOfSettingsGetsOneWarningWithTheNearestNameAndNoValue() {
		List<String> maps = List.of("sluice.sources.in.properties", "sluice.destinations.out.properties",
				"sluice.clusters.far.properties", "sluice.outbox.properties",
				"sluice.streams.my-copy.consumer-properties", "sluice.streams.my-copy.producer-properties",
				"spring.kafka.properties", "spring.kafka.consumer.properties");
		this.app
			.withPropertyValues(maps.stream().map((map) -> map + ".max.poll.recrods=hunter2").toArray(String[]::new))
			.run((context) -> assertThat(context).hasNotFailed());
		assertThat(warnings()).containsExactlyInAnyOrderElementsOf(maps.stream()
			.map(("Kafka has no setting max.poll.recrods, so it ignores it under %s. "
					+ "Did you mean max.poll.records?")::formatted)
			.toList());
	}

	@Test
	void aSettingInAnEnvironmentVariableIsWarnedOfOnce() {
		this.app
			.withInitializer((context) -> context.getEnvironment()
				.getPropertySources()
				.addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment",
						Map.of("SLUICE_STREAMS_MYCOPY_PRODUCERPROPERTIES_LINGR_MS", "5"))))
			.run((context) -> assertThat(context).hasNotFailed());
		assertThat(warnings()).singleElement().asString().contains("my-copy", "Did you mean linger.ms?");
	}

	@ParameterizedTest
	@CsvSource({ "ack, acks", "linger, linger.ms", "lingre.ms, linger.ms", "auto.ofset.rest, auto.offset.reset",
			"session.timeout, session.timeout.ms", "sasl.mechanisms, sasl.mechanism", "gruop.id, group.id" })
	void theNearestNameIsFound(String key, String meant) {
		KafkaSettingNames.warnOfMisspelt("properties", Map.of(key, "1"));
		assertThat(warnings()).singleElement().asString().endsWith("Did you mean " + meant + "?");
	}

	@Test
	void settingsOfSerdesPlugInsAndKafkaStreamsGetNoWarning() {
		Stream
			.concat(StreamsConfig.configDef().names().stream(),
					Stream.of("schema.registry.url", "schema.registry.ssl.key.password", "auto.register.schemas",
							"max.retries", "retries.wait.ms", "bearer.auth.client.id", "spring.json.trusted.packages",
							"value.deserializer.encoding", "serializer.encoding", "config.providers.file.class",
							"metrics.jmx.include", "client.zone", "client.tag", "batch.time", "cache.size", "tags"))
			.forEach((key) -> KafkaSettingNames.warnOfMisspelt("properties", Map.of(key, "1")));
		assertThat(warnings()).isEmpty();
	}

	private List<String> warnings() {
		return this.log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
	}

}
