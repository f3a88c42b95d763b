package dev.sluice.client;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.management.ObjectName;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AppenderBase;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteProducer;
import dev.sluice.client.internal.ForwardingPlugin;
import dev.sluice.serde.ConcurrentSerde;
import dev.sluice.serde.JsonSerializer;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.Monitorable;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.metrics.stats.CumulativeCount;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.slf4j.LoggerFactory;

import org.springframework.kafka.support.serializer.JacksonJsonSerializer;

import static dev.sluice.client.Clients.nowhere;
import static dev.sluice.client.Clients.read;
import static dev.sluice.client.Clients.send;
import static dev.sluice.client.Clients.textConsumer;
import static dev.sluice.client.Clients.textProducer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class ClientBuilderTests {

	private final TestCluster kafka = TestCluster.shared();

	@Test
	void aProducerUsesItsInstancesAndClosesEachOnce() {
		String topic = this.kafka.topic(3);
		Probe<String, String> interceptor = new Probe<>();
		Probe<String, String> partitioner = new Probe<>();
		Probe<String, String> reporter = new Probe<>();
		ClusterTagSerde values = new ClusterTagSerde();
		KafkaProducer<String, String> producer = textProducer(
				this.kafka.config("partitioner.class", RoundRobinPartitioner.class))
			.withValueSerializer(values)
			.withInterceptors(List.of(interceptor))
			.withPartitioner(partitioner)
			.withMetricsReporter(reporter)
			.build();
		assertThat(List.of(send(producer, topic, "a"), send(producer, topic, "b")))
			.extracting(RecordMetadata::partition)
			.containsOnly(2);
		assertThat(reporter.closes).hasValue(0);
		producer.close();
		producer.close();
		assertThat(interceptor.sent).containsExactly("a", "b");
		assertThat(interceptor.acknowledged).containsExactly(topic, topic);
		assertThat(interceptor.clusters).containsExactly(this.kafka.id());
		assertThat(reporter.metricGroups).contains("producer-metrics");
		List.of(interceptor, partitioner, reporter).forEach(Probe::assertConfiguredAndClosedOnce);
		assertThat(values.configurations).hasValue(1);
		assertThat(values.closes).hasValue(1);
	}

	@Test
	void aConsumerUsesItsInstancesAndClosesEachOnce() {
		String topic = this.kafka.topic(1);
		this.kafka.write(topic, List.of("a"));
		for (String protocol : List.of("classic", "consumer")) {
			Probe<String, String> both = new Probe<>();
			ClusterTagSerde values = new ClusterTagSerde();
			try (KafkaConsumer<String, String> consumer = textConsumer(
					this.kafka.config("group.id", TestCluster.uniqueName(), "group.protocol", protocol))
				.withValueDeserializer(values)
				.withInterceptors(List.of(both))
				.withMetricsReporter(both)
				.build()) {
				read(consumer, topic, 1);
				consumer.commitSync();
			}
			assertThat(both.consumed).containsExactly("a@" + this.kafka.id());
			assertThat(both.committed).containsExactly(new TopicPartition(topic, 0));
			both.assertConfiguredAndClosedOnce();
			assertThat(values.closes).hasValue(1);
		}
	}

	@Test
	void anAdminClientClosesItsReporterOnce() {
		Probe<?, ?> reporter = new Probe<>();
		try (KafkaAdminClient admin = new KafkaAdminClientBuilder(new AdminClientConfig(this.kafka.config()))
			.withMetricsReporter(reporter)
			.build()) {
			assertThat(TestCluster.get(admin.describeCluster().clusterId())).isEqualTo(this.kafka.id());
		}
		assertThat(reporter.metricGroups).contains("admin-client-metrics");
		reporter.assertConfiguredAndClosedOnce();
	}

	@Test
	void instancesRunAfterNamedClassesHoweverTheListIsWritten(@TempDir Path folder) throws IOException {
		String topic = this.kafka.topic(1);
		Path file = Files.writeString(folder.resolve("names.properties"), "first=" + Stamp.class.getName());
		for (Object named : List.of(Stamp.class.getName(), List.of(Stamp.class), List.of(Stamp.class.getName()),
				"${file:" + file + ":first}")) {
			try (KafkaProducer<String, String> producer = textProducer(this.kafka.config("interceptor.classes", named,
					"config.providers", "file", "config.providers.file.class", FileConfigProvider.class.getName()))
				.withInterceptors(List.of(new Stamp("one"), new Stamp("two")))
				.withInterceptor(new Stamp("three"))
				.build()) {
				send(producer, topic, "v");
			}
		}
		assertThat(this.kafka.values(topic)).hasSize(4).containsOnly("v named one two three");
	}

	@Test
	void anInterceptorThatThrowsDoesNotStopTheNextAndIsLoggedWithoutItsMessage() {
		Logger logger = (Logger) LoggerFactory.getLogger(ForwardingPlugin.class);
		Queue<ILoggingEvent> log = new ConcurrentLinkedQueue<>();
		Appender<ILoggingEvent> appender = new AppenderBase<>() {
			@Override
			protected void append(ILoggingEvent event) {
				log.add(event);
			}
		};
		appender.start();
		logger.addAppender(appender);
		logger.setLevel(Level.WARN);
		String topic = this.kafka.topic(1);
		Stamp broken = new Stamp() {
			@Override
			public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
				throw new IllegalStateException("card 4111");
			}
		};
		try (KafkaProducer<String, String> producer = textProducer(this.kafka.config())
			.withInterceptors(List.of(broken, new Stamp("next")))
			.build()) {
			send(producer, topic, "v");
		}
		finally {
			logger.setLevel(null);
			logger.detachAppender(appender);
		}
		assertThat(this.kafka.values(topic)).containsExactly("v next");
		assertThat(log).allMatch((event) -> event.getThrowableProxy() == null)
			.extracting(ILoggingEvent::getFormattedMessage)
			.anyMatch((line) -> line.contains("onSend threw java.lang.IllegalStateException"))
			.noneMatch((line) -> line.contains("card"));
	}

	@Test
	void aBuilderBuildsOnce() {
		KafkaProducerBuilder<String, String> builder = textProducer(nowhere());
		builder.build().close();
		assertThatIllegalStateException().isThrownBy(builder::build).withMessageContaining("Use a new builder");
	}

	@Test
	void aFailedBuildClosesWhatItWasGivenOnce() {
		Probe<String, String> badReporter = new Probe<>() {
			@Override
			public void init(List<KafkaMetric> metrics) {
				throw new IllegalStateException("expected");
			}
		};
		List<Consumer<KafkaProducerBuilder<String, String>>> faults = List.of((it) -> it.withProperty("acks", "some"),
				(it) -> it.withProperty("key.serializer", "no.Such"), (it) -> it.withMetricsReporter(badReporter),
				(it) -> it.withProperty("bootstrap.servers", "no-port"), (it) -> it.withCompanion((client) -> {
					throw new KafkaException("expected");
				}));
		for (Consumer<KafkaProducerBuilder<String, String>> fault : faults) {
			Probe<String, String> interceptor = new Probe<>();
			Probe<String, String> reporter = new Probe<>();
			ClusterTagSerde values = new ClusterTagSerde();
			KafkaProducerBuilder<String, String> builder = textProducer(nowhere()).withValueSerializer(values)
				.withInterceptor(interceptor)
				.withMetricsReporter(reporter);
			fault.accept(builder);
			assertThatThrownBy(builder::build).isInstanceOf(KafkaException.class);
			assertThat(List.of(interceptor.closes, reporter.closes, values.closes)).extracting(AtomicInteger::get)
				.containsOnly(1);
		}
		assertThat(badReporter.closes).hasValue(1);
	}

	@Test
	void aSharedPlugInIsConfiguredOnceAndNeverClosedAndAFactoryMakesOneForEachClient() {
		Probe<String, String> shared = new Probe<>();
		List<Probe<String, String>> made = new ArrayList<>();
		for (int i = 0; i < 2; i++) {
			textProducer(nowhere()).withSharedInterceptor(shared).withPartitionerFactory(() -> {
				made.add(0, new Probe<>());
				return made.get(0);
			}).build().close();
		}
		assertThat(shared.configurations).hasSize(1);
		assertThat(shared.closes).hasValue(0);
		assertThat(made).hasSize(2).allSatisfy(Probe::assertConfiguredAndClosedOnce);
	}

	@Test
	void plugInsSeeTheClientsSettingsAndIdButNotTheHolder() {
		Properties defaults = new Properties();
		defaults.setProperty("audit.level", "high");
		Properties config = new Properties(defaults);
		config.putAll(textProducer(nowhere()).properties());
		Probe<String, String> probe = new Probe<>();
		new KafkaProducerBuilder<String, String>(config).withPartitioner(probe).build().close();
		Map<String, Object> seen = new HashMap<>(probe.configurations.get(0));
		assertThat(seen).containsEntry("audit.level", "high")
			.containsKey("client.id")
			.doesNotContainKeys("sluice.plugins", "partitioner.class");
	}

	@Test
	void jmxStaysOnUnlessTheSettingsNameTheirOwnReporters() throws Exception {
		for (boolean own : List.of(false, true)) {
			String id = TestCluster.uniqueName();
			KafkaProducerBuilder<String, String> builder = textProducer(nowhere()).withProperty("client.id", id)
				.withProperties(own ? Map.of("metric.reporters", "") : Map.of());
			KafkaProducer<String, String> producer = builder.withMetricsReporter(new Probe<>()).build();
			assertThat(ManagementFactory.getPlatformMBeanServer()
				.isRegistered(new ObjectName("kafka.producer:type=producer-metrics,client-id=" + id))).isEqualTo(!own);
			producer.close();
		}
	}

	@Test
	void twoPlugInsMayGiveTheirMetricsTheSameName() {
		class Counting extends Stamp implements Monitorable {

			@Override
			public void withPluginMetrics(PluginMetrics metrics) {
				metrics.addSensor("calls")
					.add(metrics.metricName("calls", "", new LinkedHashMap<>()), new CumulativeCount());
			}

		}
		Supplier<KafkaProducerBuilder<String, String>> builders = () -> textProducer(nowhere())
			.withInterceptors(List.of(new Counting(), new Counting()));
		try (KafkaProducer<?, ?> typed = builders.get().build();
				ByteProducer<?, ?> bytes = ByteClients.producer(builders.get())) {
			assertThat(List.of(typed, bytes.client())).allSatisfy((producer) -> assertThat(producer.metrics().keySet())
				.filteredOn((name) -> name.name().equals("calls"))
				.hasSize(2));
		}
	}

	@Test
	void aJsonSerializerSetUpByItsSettersWinsOverTheProperties() {
		String topic = this.kafka.topic(1);
		try (KafkaProducer<String, String> producer = textProducer(
				this.kafka.config("spring.json.add.type.headers", true))
			.withValueSerializer(new JacksonJsonSerializer<String>().noTypeInfo())
			.build()) {
			send(producer, topic, "v");
		}
		assertThat(this.kafka.read(topic).get(0).headers()).isEmpty();
	}

	@Test
	void aByteProducerKeepsTypedPlugInsBesideTheClient() {
		String topic = this.kafka.topic(1);
		Probe<String, String> partitioner = new Probe<>();
		try (ByteProducer<String, String> producer = ByteClients.producer(
				new KafkaProducerBuilder<String, String>(this.kafka.config("interceptor.classes", Stamp.class.getName(),
						"value.serializer", JsonSerializer.class))
					.withInterceptor(new Stamp("given"))
					.withPartitioner(partitioner))) {
			assertThat(producer.keySerializer()).isNull();
			assertThat(producer.valueSerializer()).isInstanceOf(ConcurrentSerde.class);
			assertThat(producer.interceptor().onSend(new ProducerRecord<>(topic, "v")).value())
				.isEqualTo("v named given");
			send(producer.client(), topic, TestCluster.bytes("raw"));
			assertThat(partitioner.clusters).containsExactly(this.kafka.id());
		}
		assertThat(this.kafka.values(topic)).containsExactly("raw");
		partitioner.assertConfiguredAndClosedOnce();
	}

}
