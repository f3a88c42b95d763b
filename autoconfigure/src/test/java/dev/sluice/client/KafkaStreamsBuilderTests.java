package dev.sluice.client;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.errors.ProcessingExceptionHandler;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class KafkaStreamsBuilderTests {

	private final TestCluster kafka = TestCluster.shared();

	@TempDir
	Path stateDir;

	@Test
	void streamsUsesItsInstancesAndClosesEachOnce() {
		String in = this.kafka.topic(1);
		String out = this.kafka.topic(1);
		this.kafka.write(in, List.of("unreadable", "unprocessable", "unwritable", "good"));
		Probe<byte[], byte[]> producers = new Probe<>();
		Probe<byte[], byte[]> consumers = new Probe<>();
		Probe<byte[], byte[]> reporter = new Probe<>();
		Handlers handlers = new Handlers();
		Map<String, Object> config = config();
		config.put("interceptor.classes", "");
		config.put("producer.interceptor.classes", Named.class.getName());
		config.put("admin.metric.reporters", JmxReporter.class.getName());
		KafkaStreams streams = new KafkaStreamsBuilder(topology(in, out), config)
			.withProducerInterceptors(List.of(producers))
			.withConsumerInterceptors(List.of(consumers))
			.withMetricsReporter(reporter)
			.withDeserializationExceptionHandler(handlers)
			.withProcessingExceptionHandler(handlers)
			.withProductionExceptionHandler(handlers)
			.build();
		streams.start();
		eventually().until(() -> !producers.acknowledged.isEmpty());
		assertThat(streams.close(Duration.ofMinutes(1))).isTrue();
		streams.close();
		assertThat(this.kafka.values(out)).containsExactly("GOOD");
		assertThat(this.kafka.read(out).get(0).headers().lastHeader("named")).isNotNull();
		assertThat(handlers.handled).containsExactly("deserialization", "processing", "production");
		assertThat(consumers.consumed).hasSize(4);
		assertThat(reporter.metricGroups).contains("stream-metrics", "producer-metrics", "consumer-metrics",
				"admin-client-metrics");
		List.of(producers, consumers, reporter).forEach(Probe::assertConfiguredAndClosedOnce);
	}

	@Test
	void aFailedBuildClosesThePlugInsAndTheClientsMadeSoFar() {
		Probe<byte[], byte[]> reporter = new Probe<>();
		Suppliers suppliers = new Suppliers();
		KafkaStreamsBuilder builder = new KafkaStreamsBuilder(topology("in", "out"), new StreamsConfig(config()))
			.withKafkaClientSupplier(suppliers)
			.withTime(Time.SYSTEM)
			.withMetricsReporter(reporter);
		assertThatThrownBy(builder::build).hasMessageContaining("no main consumer");
		assertThat(reporter.closes).hasValue(1);
		assertThat(suppliers.restore.closed()).isTrue();
		assertThat(suppliers.producer.closed()).isTrue();
		assertThatIllegalStateException().isThrownBy(builder::build);
	}

	@Test
	void plugInsAreClosedAfterACloseThatDoesNotWait() {
		Probe<byte[], byte[]> reporter = new Probe<>();
		KafkaStreams streams = new KafkaStreamsBuilder(topology("in", "out"), config()).withMetricsReporter(reporter)
			.build();
		streams.close(Duration.ZERO);
		eventually().until(() -> reporter.closes.get() == 1);
		assertThat(streams.state()).isEqualTo(KafkaStreams.State.NOT_RUNNING);
	}

	@Test
	void theTestDriverTakesAStreamsConfigAndAStartTime() {
		Map<String, Object> config = config();
		config.put("deserialization.exception.handler", LogAndContinueExceptionHandler.class);
		try (TopologyTestDriver driver = new TopologyTestDriver(topology("in", "out"), new StreamsConfig(config))) {
			driver.createInputTopic("in", new StringSerializer(), new StringSerializer())
				.pipeValueList(List.of("unreadable", "a"));
			assertThat(driver.createOutputTopic("out", new StringDeserializer(), new StringDeserializer())
				.readValuesToList()).containsExactly("A");
		}
		List<Long> clock = new ArrayList<>();
		Topology timed = new Topology().addSource("source", new StringDeserializer(), new StringDeserializer(), "in")
			.addProcessor("clock", () -> new ContextualProcessor<String, String, Void, Void>() {
				@Override
				public void process(Record<String, String> record) {
					clock.add(context().currentSystemTimeMs());
				}
			}, "source");
		try (TopologyTestDriver driver = new TopologyTestDriver(timed, new StreamsConfig(config()),
				Instant.ofEpochMilli(42))) {
			driver.createInputTopic("in", new StringSerializer(), new StringSerializer()).pipeInput("a");
		}
		assertThat(clock).containsExactly(42L);
	}

	private Map<String, Object> config() {
		return this.kafka.config("application.id", TestCluster.uniqueName(), "state.dir", this.stateDir.toString(),
				"fetch.max.wait.ms", 10);
	}

	private static Topology topology(String in, String out) {
		Serde<String> picky = Serdes.serdeFrom((topic, text) -> TestCluster.bytes(refuse("UNWRITABLE", text)),
				(topic, bytes) -> refuse("unreadable", TestCluster.text(bytes)));
		StreamsBuilder builder = new StreamsBuilder();
		builder.stream(in, Consumed.with(Serdes.String(), picky))
			.mapValues((text) -> refuse("unprocessable", text).toUpperCase(Locale.ROOT))
			.to(out, Produced.with(Serdes.String(), picky));
		return builder.build();
	}

	private static String refuse(String unwanted, String text) {
		if (unwanted.equals(text)) {
			throw new IllegalArgumentException("expected");
		}
		return text;
	}

	public static final class Named extends Probe<byte[], byte[]> {

		@Override
		public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
			record.headers().add("named", new byte[0]);
			return record;
		}

	}

	private static final class Handlers
			implements DeserializationExceptionHandler, ProcessingExceptionHandler, ProductionExceptionHandler {

		final List<String> handled = new CopyOnWriteArrayList<>();

		@Override
		public DeserializationExceptionHandler.Response handleError(ErrorHandlerContext context,
				ConsumerRecord<byte[], byte[]> record, Exception exception) {
			this.handled.add("deserialization");
			return DeserializationExceptionHandler.Response.resume();
		}

		@Override
		public ProcessingExceptionHandler.Response handleError(ErrorHandlerContext context, Record<?, ?> record,
				Exception exception) {
			this.handled.add("processing");
			return ProcessingExceptionHandler.Response.resume();
		}

		@Override
		@SuppressWarnings("rawtypes") // Kafka's signature
		public ProductionExceptionHandler.Response handleSerializationError(ErrorHandlerContext context,
				ProducerRecord record, Exception exception, SerializationExceptionOrigin origin) {
			this.handled.add("production");
			return ProductionExceptionHandler.Response.resume();
		}

		@Override
		public void configure(Map<String, ?> configs) {
		}

	}

	private static final class Suppliers implements KafkaClientSupplier {

		final MockProducer<byte[], byte[]> producer = new MockProducer<>();

		final MockConsumer<byte[], byte[]> restore = new MockConsumer<>("none");

		@Override
		public Admin getAdmin(Map<String, Object> config) {
			return Admin.create(config);
		}

		@Override
		public MockProducer<byte[], byte[]> getProducer(Map<String, Object> config) {
			return this.producer;
		}

		@Override
		public MockConsumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
			throw new IllegalStateException("no main consumer");
		}

		@Override
		public MockConsumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
			return this.restore;
		}

		@Override
		public MockConsumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
			return this.restore;
		}

	}

}
