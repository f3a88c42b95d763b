package dev.sluice.kafka.internal;

import java.util.Map;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class TableConsumerTests {

	@Test
	void propertiesAndCustomizersWinOverTheTablesDefaults() {
		SourceSettings<String> source = new SourceSettings<String>(String.class)
			.plusConfig(Map.of("retry.backoff.ms", 7, "group.id", "ignored"))
			.withConsumerCustomizer((builder) -> builder.withProperty("default.api.timeout.ms", 60_000));
		assertThat(TableConsumer.builder(source).properties()).containsEntry("retry.backoff.ms", 7)
			.containsEntry("default.api.timeout.ms", 60_000)
			.containsEntry("fetch.max.wait.ms", 100)
			.doesNotContainKey("group.id");
	}

}
