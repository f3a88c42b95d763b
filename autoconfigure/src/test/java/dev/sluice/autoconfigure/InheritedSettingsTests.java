package dev.sluice.autoconfigure;

import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;
import tools.jackson.databind.json.JsonMapper;

import dev.sluice.autoconfigure.Apps.Refund;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.TestCluster;

import static dev.sluice.autoconfigure.Apps.app;
import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Sources and destinations in an application whose settings were written for
 * spring-kafka.
 */
@Execution(ExecutionMode.CONCURRENT)
class InheritedSettingsTests {

	private static final String JSON = "{\"amount\":1}";

	private final TestCluster kafka = TestCluster.shared();

	private final String topic = this.kafka.topic(1);

	@Test
	void theTemplatesJsonSerializerWritesOnlyTypedRows() {
		writeEachKindOfRow(app()
			.withPropertyValues("spring.kafka.producer.value-serializer=" + JacksonJsonSerializer.class.getName()));
	}

	@Test
	void soDoesOneThatIsABean() {
		writeEachKindOfRow(app().withBean(JacksonJsonSerializer.class));
	}

	private void writeEachKindOfRow(ApplicationContextRunner app) {
		app.run((context) -> {
			KafkaFlowBuilders builders = context.getBean(KafkaFlowBuilders.class);
			write(builders, Refund.class, new Refund(1));
			write(builders, JsonNode.class, JsonNodeFactory.instance.objectNode().put("amount", 1));
			write(builders, String.class, JSON);
			write(builders, byte[].class, bytes(JSON));
		});
		assertThat(this.kafka.values(this.topic)).containsExactly(JSON, JSON, JSON, JSON);
		assertThat(this.kafka.read(this.topic)).extracting(ConsumerRecord::headers)
			.extracting((headers) -> headers.lastHeader("__TypeId__") != null)
			.containsExactly(true, false, false, false);
	}

	private <T> void write(KafkaFlowBuilders builders, Class<T> type, T row) {
		MemorySource.of(List.of(row))
			.linkTo(builders.destination(type, Endpoint.named("out")).topic(this.topic).build())
			.execute();
	}

	@Test
	void aJackson3TreeDoesNotGoThroughTheSerializerForJackson2() {
		app().withPropertyValues(
				"spring.kafka.producer.value-serializer=org.springframework.kafka.support.serializer.JsonSerializer")
			.run((context) -> write(context.getBean(KafkaFlowBuilders.class), tools.jackson.databind.JsonNode.class,
					JsonMapper.shared().readTree(JSON)));
		assertThat(this.kafka.values(this.topic)).containsExactly(JSON);
	}

	@Test
	void anInheritedTransactionalIdFencesNobody() {
		app().withPropertyValues("spring.kafka.producer.properties.transactional.id=" + this.topic).run((context) -> {
			KafkaDestination<String> destination = context.getBean(KafkaFlowBuilders.class)
				.destination(String.class, Endpoint.named("out"))
				.topic(this.topic)
				.transactional(true)
				.build();
			MemorySource.of(List.of("outer")).map((row) -> {
				MemorySource.of(List.of("inner")).linkTo(destination).execute();
				return row;
			}).linkTo(destination).execute();
		});
		assertThat(this.kafka.values(this.topic)).containsExactly("inner", "outer");
	}

	@Test
	void twoSourcesMayNotReadTheSameTopicsInAnInheritedGroup() {
		for (String topics : List.of("topic=orders", "topic-pattern=orders-.*")) {
			ApplicationContextRunner app = Apps.app()
				.withPropertyValues("spring.kafka.consumer.group-id=shop", "sluice.sources.a." + topics,
						"sluice.sources.b." + topics);
			Apps.assertRefused(app, "read one topic in the inherited group 'shop'");
			app.withPropertyValues("sluice.sources.b.group-id=other")
				.run((context) -> assertThat(context).hasNotFailed());
		}
	}

	@Test
	void aPatternMayNotMatchTheTopicOfAnotherSourceInAnInheritedGroup() {
		ApplicationContextRunner app = Apps.app()
			.withPropertyValues("spring.kafka.consumer.group-id=shop", "sluice.sources.a.topic-pattern=orders-.*");
		Apps.assertRefused(app.withPropertyValues("sluice.sources.b.topic=orders-eu"),
				"read one topic in the inherited group 'shop'");
		// A pattern leaves out dead-letter topics.
		app.withPropertyValues("sluice.sources.b.topic=old-orders-eu,orders-eu-dlt")
			.run((context) -> assertThat(context).hasNotFailed());
	}

	@Test
	void twoSourcesInOneGroupDoNotShareAnInheritedInstanceId() {
		String other = this.kafka.topic(1);
		this.kafka.write(other, List.of(JSON));
		app()
			.withPropertyValues("spring.kafka.consumer.group-id=" + this.topic,
					"spring.kafka.consumer.properties.group.instance.id=pod-1")
			.run((context) -> {
				KafkaFlowBuilders builders = context.getBean(KafkaFlowBuilders.class);
				try (Run stream = builders.source(String.class, Endpoint.named("first one"))
					.topic(this.topic)
					.build()
					.linkTo(new MemoryDestination<>())
					.start()) {
					eventually().until(() -> stream.status().state() != RunStatus.State.STARTING);
					assertThat(builders.source(String.class, Endpoint.named("second"))
						.topic(other)
						.build()
						.linkTo(new MemoryDestination<>())
						.execute()
						.read()).isOne();
				}
			});
	}

}
