package dev.sluice.autoconfigure;

import java.time.LocalDate;
import java.util.Objects;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.support.SpringFactoriesLoader;

import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the tests of auto-configuration share.
 */
public final class Apps {

	private Apps() {
	}

	static ApplicationContextRunner bare() {
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(KafkaAutoConfiguration.class, SluiceAutoConfiguration.class));
	}

	/** An application on the shared broker. */
	static ApplicationContextRunner app() {
		return bare().withPropertyValues("spring.kafka.bootstrap-servers=" + TestCluster.shared().bootstrapServers(),
				"spring.kafka.properties.retry.backoff.ms=10", "spring.kafka.consumer.fetch-max-wait=10ms");
	}

	/** Checks that start-up stops, and that Boot's report holds these words. */
	public static void assertRefused(ApplicationContextRunner app, String... words) {
		app.run((context) -> {
			assertThat(context).hasFailed();
			FailureAnalysis report = SpringFactoriesLoader.forDefaultResourceLocation()
				.load(FailureAnalyzer.class, (type, name, failure) -> {
				})
				.stream()
				.filter((analyzer) -> analyzer.getClass().getName().startsWith("dev.sluice"))
				.map((analyzer) -> analyzer.analyze(context.getStartupFailure()))
				.filter(Objects::nonNull)
				.findFirst()
				.orElseThrow(() -> new AssertionError("No analyzer explains this", context.getStartupFailure()));
			assertThat(report.getDescription() + " " + report.getAction()).contains(words);
		});
	}

	record Sale(int saleId, LocalDate day) {

		static final Sale FIRST = new Sale(1, LocalDate.of(2026, 3, 4));

		static final String FIRST_JSON = "{\"saleId\":1,\"day\":\"2026-03-04\"}";

	}

	record Refund(int amount) {
	}

}
