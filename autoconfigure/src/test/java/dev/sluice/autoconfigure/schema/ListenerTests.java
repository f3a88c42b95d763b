package dev.sluice.autoconfigure.schema;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;
import shop.avro.Line;
import shop.proto.Order;
import shop.proto.Refund;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.StubRegistry.Reply;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * {@code KafkaTemplate} and {@code @KafkaListener} with the serdes named by class.
 */
@Execution(ExecutionMode.CONCURRENT)
class ListenerTests {

	private static final String ERROR_HANDLING = ErrorHandlingDeserializer.class.getName();

	private final TestCluster cluster = TestCluster.shared();

	private final String topic = this.cluster.topic(1);

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void aListenerSkipsABadRecordButNoneWhileTheRegistryIsDownOrRefusesTheLogin() {
		Queue<Integer> failures = new ConcurrentLinkedQueue<>(List.of(503, 401));
		this.registry
			.intercept((exchange) -> exchange.getRequestURI().getPath().contains("/schemas/") && !failures.isEmpty()
					? new Reply(failures.remove(), "") : null);
		this.cluster.write(this.topic, List.of("not Avro"));
		application("avro.Avro", "specific.avro.reader=true", "specific.avro.value.type=shop.avro.Line",
				"max.retries=0")
			.run((context) -> {
				send(context, new Line("a", 1));
				eventually().untilAsserted(() -> assertThat(context.getBean(Listener.class).received)
					.containsExactly(Map.entry("key", new Line("a", 1))));
			});
		assertThat(failures).isEmpty();
	}

	@Test
	void aListenerGetsEachListedClassFromRecordsWithTheirIdInAHeader() {
		List<Object> events = List.of(Order.newBuilder().setId(1).build(), Refund.newBuilder().setId(2).build());
		application("protobuf.Protobuf", "specific.protobuf.value.type=shop.proto.Order, shop.proto.Refund",
				"value.schema.id.serializer=HeaderSchemaIdSerializer",
				"key.schema.id.serializer=HeaderSchemaIdSerializer")
			.run((context) -> {
				events.forEach((event) -> send(context, event));
				eventually().untilAsserted(
						() -> assertThat(context.getBean(Listener.class).received).<Object>map(Map.Entry::getValue)
							.isEqualTo(events));
			});
	}

	private ApplicationContextRunner application(String valueSerdes, String... settings) {
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(KafkaAutoConfiguration.class, SluiceAutoConfiguration.class))
			.withBean(Listener.class)
			.withPropertyValues("topic=" + this.topic)
			.withPropertyValues(Stream
				.concat(Stream.of("bootstrap-servers=" + this.cluster.bootstrapServers(),
						"properties.schema.registry.url=" + this.registry.url(),
						"producer.key-serializer=dev.sluice.schema.avro.AvroSerializer",
						"producer.value-serializer=dev.sluice.schema." + valueSerdes + "Serializer",
						"consumer.auto-offset-reset=earliest", "consumer.key-deserializer=" + ERROR_HANDLING,
						"consumer.value-deserializer=" + ERROR_HANDLING,
						"properties.spring.deserializer.key.delegate.class=dev.sluice.schema.avro.AvroDeserializer",
						"properties.spring.deserializer.value.delegate.class=dev.sluice.schema." + valueSerdes
								+ "Deserializer"),
						Stream.of(settings).map((setting) -> "properties." + setting))
				.map((property) -> "spring.kafka." + property)
				.toArray(String[]::new));
	}

	@SuppressWarnings("unchecked") // Boot's template takes any key and value.
	private void send(ApplicationContext context, Object value) {
		context.getBean(KafkaTemplate.class).send(this.topic, "key", value).join();
	}

	static class Listener {

		final List<Map.Entry<String, Object>> received = new CopyOnWriteArrayList<>();

		@KafkaListener(topics = "${topic}", groupId = "${topic}")
		void receive(ConsumerRecord<String, Object> record) {
			this.received.add(Map.entry(record.key(), record.value()));
		}

	}

}
