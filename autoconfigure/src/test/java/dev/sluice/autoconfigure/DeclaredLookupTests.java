package dev.sluice.autoconfigure;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import dev.sluice.autoconfigure.lookup.LookupAutoConfiguration;
import dev.sluice.kafka.LookupTable;
import dev.sluice.kafka.LookupTable.State;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

class DeclaredLookupTests {

	private final TestCluster kafka = TestCluster.shared();

	private final ApplicationContextRunner app = Apps.app()
		.withConfiguration(AutoConfigurations.of(LookupAutoConfiguration.class));

	private String topicWith(byte[] key) {
		String topic = this.kafka.topic(1);
		this.kafka.send(List.of(new ProducerRecord<>(topic, key, bytes(new Row(1).json()))));
		return topic;
	}

	@Test
	void aTableIsInjectedByItsTypeLoadsByItselfAndClosesWithTheContext() {
		AtomicReference<LookupTable<Row>> table = new AtomicReference<>();
		this.app.withBean(User.class)
			.withPropertyValues("spring.kafka.consumer.group-id=listeners",
					"spring.kafka.consumer.key-deserializer=" + LongDeserializer.class.getName(),
					"sluice.lookups.rows.topic=" + topicWith(bytes("a")),
					"sluice.lookups.rows.type=" + Row.class.getName(),
					"sluice.lookups.by-number.topic=" + topicWith(ByteBuffer.allocate(8).putLong(5).array()),
					"sluice.lookups.by-number.properties.key.deserializer=" + LongDeserializer.class.getName())
			.run((context) -> {
				HealthIndicator health = context.getBean("lookupsHealthIndicator", HealthIndicator.class);
				eventually().until(() -> health.health().getStatus().equals(Status.UP));
				assertThat(health.health().getDetails()).containsOnlyKeys("rows", "by-number");
				User user = context.getBean(User.class);
				assertThat(user.typed().status().state()).isEqualTo(State.LIVE);
				assertThat(user.typed().get("a")).contains(new Row(1));
				assertThat(user.trees().get(5).orElseThrow().get("n").asInt()).isOne();
				table.set(user.typed());
			});
		assertThat(table.get().status().state()).isEqualTo(State.CLOSED);
	}

	@Test
	void aTableThatIsTooLargeIsDown() {
		this.app
			.withPropertyValues("sluice.lookups.rows.topic=" + topicWith(bytes("a")),
					"sluice.lookups.rows.max-memory=10B")
			.run((context) -> {
				HealthIndicator health = context.getBean("lookupsHealthIndicator", HealthIndicator.class);
				eventually().until(() -> health.health().getStatus().equals(Status.DOWN));
				assertThat(((Map<?, ?>) health.health().getDetails().get("rows")).get("problem").toString())
					.contains("rows", "max-memory");
			});
	}

	@Test
	void healthIsLeftOutWithoutATableOrWithoutActuator() {
		this.app.run((context) -> assertThat(context).doesNotHaveBean("lookupsHealthIndicator"));
		this.app.withClassLoader(new FilteredClassLoader(HealthIndicator.class))
			.withPropertyValues("sluice.lookups.rows.topic=" + topicWith(bytes("a")))
			.run((context) -> assertThat(context).hasSingleBean(LookupTable.class)
				.doesNotHaveBean("lookupsHealthIndicator"));
	}

	@Test
	void withoutAutoStartATableConnectsAtItsFirstLookup() {
		this.app
			.withPropertyValues("sluice.lookups.rows.topic=" + topicWith(bytes("a")),
					"sluice.stream-defaults.auto-start=false")
			.run((context) -> {
				LookupTable<?> table = context.getBean(LookupTable.class);
				assertThat(table.status().state()).isEqualTo(State.NEW);
				assertThat(table.get("a")).isPresent();
			});
	}

	@Test
	void aMistakeStopsStartUp() {
		ApplicationContextRunner declared = this.app.withPropertyValues("sluice.lookups.rows.topic=rows");
		Apps.assertRefused(this.app.withPropertyValues("sluice.lookups.rows.format=json"), "sluice.lookups.rows.topic");
		Apps.assertRefused(declared.withPropertyValues("sluice.lookups.rows.max-memory=0"), "rows.max-memory");
		Apps.assertRefused(declared.withPropertyValues("sluice.lookups.rows.max-memroy=1"), "rows.max-memory?");
		Apps.assertRefused(declared.withPropertyValues("sluice.lookups.rows.format=xml"), "'xml'");
	}

	record User(LookupTable<Row> typed, LookupTable<JsonNode> trees) {
	}

}
