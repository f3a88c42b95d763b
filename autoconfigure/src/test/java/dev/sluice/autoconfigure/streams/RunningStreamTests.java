package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.RunStatus.State;
import dev.sluice.json.Generator;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.schema.StubRegistry;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ResolvableType;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.TestCluster.text;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

@Execution(ExecutionMode.CONCURRENT)
class RunningStreamTests {

	private final TestCluster cluster = TestCluster.shared();

	private final String group = TestCluster.uniqueName();

	private final String out = this.cluster.topic(1);

	@TempDir
	Path folder;

	@Test
	void theNameOfADestinationBeanIsNotTakenForATopic() {
		String in = this.cluster.topic(1);
		String routed = this.cluster.topic(1);
		this.cluster.write(in, List.of("{\"n\":1}", "{\"n\":2}"));
		for (String bean : List.of(in, routed)) {
			StreamApps.onBroker(this.folder, """
					sluice.stream-defaults.auto-start: false
					sluice.streams.copy:
					  input-topic: %1$s
					  destination: %2$s
					  group-id: %2$s
					  processors: [ { generator: route, topic: %3$s, field: n, equals: 2 } ]
					""".formatted(in, bean, routed))
				.withInitializer(destinationBean(bean, destination().topic(this.out)))
				.run((context) -> context.getBean(Streams.class).network("copy").execute());
		}
		assertThat(this.cluster.values(this.out)).containsExactly("{\"n\":1}", "{\"n\":1}");
		assertThat(this.cluster.values(routed)).containsExactly("{\"n\":2}", "{\"n\":2}");
	}

	@Test
	void aDestinationBeanThatTakesItsTopicFromAHeaderKeepsDoingSoInTransactions() {
		String in = this.cluster.topic(1);
		this.cluster.write(in, List.of("{}"));
		StreamApps.onBroker(this.folder, """
				sluice.stream-defaults.auto-start: false
				sluice.streams.copy:
				  input-topic: %s
				  destination: by-header
				  group-id: %s
				  transactional: true
				  processors: [ { generator: set_header, name: to, value: %s } ]
				""".formatted(in, this.group, this.out))
			.withInitializer(destinationBean("by-header", destination().topicFromHeader("to")))
			.run((context) -> context.getBean(Streams.class).network("copy").execute());
		assertThat(this.cluster.values(this.out)).containsExactly("{}");
	}

	@Test
	void aStreamKeepsKeysHeadersAndTombstonesSetsBadRecordsAsideAndCommitsAtShutdown() {
		String in = this.cluster.topic(1);
		StreamApps.onBroker(this.folder, """
				sluice.streams.clean:
				  input-topic: %s
				  output-topic: %s
				  group-id: %s
				  on-error: dead-letter
				  processors:
				    - { generator: copy_field, source_field: $.user.id, target_field: $.user }
				""".formatted(in, this.out, this.group)).run((context) -> {
			ProducerRecord<byte[], byte[]> good = new ProducerRecord<>(in, bytes("k"),
					bytes("{\"user\":{\"id\":1.0}}"));
			good.headers().add("trace", bytes("t"));
			this.cluster.send(List.of(good, new ProducerRecord<>(in, bytes("{\"user\":{\"id\":2}} junk")),
					new ProducerRecord<>(in, bytes("k"), null)));
			eventually().until(() -> this.cluster.read(this.out).size() == 2);
		});
		List<ConsumerRecord<byte[], byte[]>> written = this.cluster.read(this.out);
		assertThat(written).extracting((each) -> text(each.key()) + "=" + text(each.value()))
			.containsExactly("k={\"user\":1.0}", "k=null");
		assertThat(text(written.get(0).headers().lastHeader("trace").value())).isEqualTo("t");
		assertThat(this.cluster.values(in + "-dlt")).containsExactly("{\"user\":{\"id\":2}} junk");
		assertThat(this.cluster.lag(this.group, in)).isZero();
	}

	@Test
	void twoStreamsOfOneTopicEachGetEveryRecordUnderAnInheritedGroup() throws IOException {
		String in = numbers(4, 100);
		Path file = Files.writeString(this.folder.resolve("processor.properties"), "group.id=" + this.group + "-file");
		for (String inherited : List.of("spring.kafka.consumer.group-id=" + this.group,
				"KAFKA_PROCESSOR_CONFIG_PATH=" + file)) {
			List<String> outputs = List.of(this.cluster.topic(1), this.cluster.topic(1));
			StreamApps.onBroker(this.folder, """
					sluice.streams:
					  first: { input-topic: %1$s, output-topic: %2$s }
					  second: { input-topic: %1$s, output-topic: %3$s }
					""".formatted(in, outputs.get(0), outputs.get(1)))
				.withPropertyValues(inherited)
				.run((context) -> outputs
					.forEach((topic) -> eventually().until(() -> this.cluster.values(topic).size() >= 100)));
			outputs.forEach((topic) -> assertThat(this.cluster.values(topic)).hasSize(100).doesNotHaveDuplicates());
		}
	}

	@Test
	void aTemplateGoesOnInTheGroupOfItsProcessorPropertiesWhichBeatSpringsSettings() throws IOException {
		TestCluster other = TestCluster.other();
		String in = other.topic(1);
		String output = other.topic(1);
		other.write(in, List.of("{\"a\":1}"));
		Path file = Files.writeString(this.folder.resolve("processor.properties"), """
				metadata.broker.list=%s
				security.protocol=sasl_plaintext
				sasl.mechanisms=PLAIN
				sasl.username=app
				sasl.password=secret
				consumer.group.id=%s
				consumer.auto.offset.reset=smallest
				consumer.enable.auto.commit=true
				producer.message.timeout.ms=20000
				producer.request.required.acks=1
				producer.queue.buffering.max.messages=100000
				""".formatted(TestCluster.otherLogin("secret").get("bootstrap.servers"), this.group));
		Path template = Files.writeString(this.folder.resolve("template.yaml"), """
				name: Old
				streams:
				  - input_topic: %s
				    output_topic: %s
				    processors: [{ generator: copy_field, source_field: a, target_field: b }]
				""".formatted(in, output));
		StreamApps
			.onBroker(this.folder,
					"sluice: { template: 'file:" + template + "', stream-defaults: { mode: once, key: origin } }")
			.withPropertyValues("KAFKA_PROCESSOR_CONFIG_PATH=" + file)
			.run((context) -> context.getBean(Streams.class).awaitDrained());
		ConsumerRecord<byte[], byte[]> written = other.read(output).get(0);
		assertThat(text(written.value())).isEqualTo("{\"b\":1}");
		assertThat(text(written.key())).isEqualTo(in + ":0@0(" + other.read(in).get(0).timestamp() + ")");
		assertThat(other.lag(this.group, in)).isZero();
	}

	@Test
	void aTransactionalStreamWritesAllOfItsRoutesOrNone() {
		String in = numbers(1, 10);
		String big = this.cluster.topic(1);
		this.cluster.write(in, List.of("{"));
		ApplicationContextRunner app = StreamApps.onBroker(this.folder, """
				sluice.streams.split:
				  input-topic: %s
				  output-topic: %s
				  mode: once
				  transactional: true
				  processors: [{ generator: route, topic: %s, field: $, at_least: 8 }]
				""".formatted(in, this.out, big)).withPropertyValues("spring.application.name=" + this.group);
		app.run((context) -> {
			Streams streams = context.getBean(Streams.class);
			eventually().until(() -> streams.run("split").orElseThrow().status().state() == State.FAILED);
			assertThat(streams.getExitCode()).isOne();
		});
		app.withPropertyValues("sluice.streams.split.on-error=skip")
			.run((context) -> assertThat(context.getBean(Streams.class).run("split").orElseThrow().await().delivery())
				.isEqualTo(Delivery.EXACTLY_ONCE));
		assertThat(this.cluster.values(this.out)).containsExactly("0", "1", "2", "3", "4", "5", "6", "7");
		assertThat(this.cluster.values(big)).containsExactly("8", "9");
		assertThat(this.cluster.lag(this.group + "-split", in)).isZero();
	}

	@Test
	void aScheduledStreamTakesItsErrorSettingsFromTheDefaultsUnlessItHasItsOwn() {
		String in = numbers(1, 1);
		AtomicInteger calls = new AtomicInteger();
		List<State> ends = new CopyOnWriteArrayList<>();
		StreamApps
			.onBroker(this.folder,
					"""
							sluice:
							  stream-defaults: { retries: 1, retry-back-off: 1ms, require: exactly-once, transactional: true }
							  streams.flaky:
							    { input-topic: %s, output-topic: %s, group-id: %s, schedule: "* * * * * *", retries: 3, processors: [{ generator: flaky }] }
							"""
						.formatted(in, this.out, this.group))
			.withBean("flaky", Generator.class, () -> (setup) -> (record) -> {
				if (calls.incrementAndGet() <= 3) {
					throw new IllegalStateException("Not yet");
				}
			})
			.withBean(RunListener.class, () -> new RunListener() {
				@Override
				public void finished(Run run, RunStatus status) {
					ends.add(status.state());
				}
			})
			.run((context) -> eventually().until(() -> ends.size() >= 2));

		assertThat(ends).startsWith(State.COMPLETED, State.COMPLETED);
		assertThat(this.cluster.read(this.out)).hasSize(1);
	}

	@Test
	void aStreamWritesAndReadsTheRegistrysFormat() throws IOException {
		String in = numbers(1, 1);
		String framed = this.cluster.topic(1);
		Path schema = Files.writeString(this.folder.resolve("schema.json"), "{\"type\":\"integer\"}");
		try (StubRegistry registry = new StubRegistry()) {
			StreamApps
				.onBroker(this.folder,
						"""
								sluice:
								  schema-registry.url: %s
								  streams:
								    "[frame.v1]": { input-topic: %s, output-topic: %s, output-format: json-schema, output-schema.location: "file:%s" }
								    plain: { input-topic: %3$s, output-topic: %s, input-format: json-schema }
								"""
							.formatted(registry.url(), in, framed, schema, this.out))
				.withPropertyValues("spring.application.name=" + this.group)
				.run((context) -> eventually().until(() -> this.cluster.values(this.out).equals(List.of("0"))));
			assertThat(this.cluster.read(framed).get(0).value()).hasSize(6).startsWith(0).endsWith('0');
			assertThat(registry.subjects()).containsExactly(framed + "-value");
		}
	}

	@Test
	void everythingIsProcessedWhenAnotherInstanceComesAndGoesWhileTheQueuesAreFull() throws IOException {
		int records = 5000;
		String in = numbers(4, records);
		Path file = Files.writeString(this.folder.resolve("processor.properties"), """
				group.id=%s
				consumer.heartbeat.interval.ms=50
				consumer.fetch.wait.max.ms=10
				consumer.max.poll.records=100
				producer.linger.ms=0
				processor.channel.capacity=1
				processor.queue.size=100
				""".formatted(this.group));
		ApplicationContextRunner app = StreamApps.onBroker(this.folder, """
				sluice.streams.slow: { input-topic: %s, output-topic: %s, processors: [{ generator: gate }] }
				""".formatted(in, this.out)).withPropertyValues("KAFKA_PROCESSOR_CONFIG_PATH=" + file);
		AtomicBoolean slow = new AtomicBoolean(true);
		AtomicInteger seenBySecond = new AtomicInteger();
		app.withBean("gate", Generator.class, () -> gate(slow, new AtomicInteger())).run((first) -> {
			Run run = first.getBean(Streams.class).run("slow").orElseThrow();
			for (int i = 0; i < 20; i++) {
				eventually().until(() -> run.status().inFlight() >= 90);
				assertThat(run.status().inFlight()).as("the queue and one poll").isLessThanOrEqualTo(200);
				seenBySecond.set(0);
				app.withBean("gate", Generator.class, () -> gate(slow, seenBySecond))
					.run((second) -> eventually().until(() -> seenBySecond.get() > 0));
			}
			slow.set(false);
			eventually().until(() -> this.cluster.lag(this.group, in) == 0);
		});
		assertThat(Set.copyOf(this.cluster.values(this.out))).hasSize(records);
	}

	private static Generator gate(AtomicBoolean slow, AtomicInteger seen) {
		return (setup) -> (record) -> {
			seen.incrementAndGet();
			if (slow.get()) {
				Waits.work(50);
			}
		};
	}

	private String numbers(int partitions, int count) {
		String topic = this.cluster.topic(TestCluster.uniqueName(), partitions, Map.of());
		this.cluster.write(topic, IntStream.range(0, count).mapToObj(String::valueOf).toList());
		return topic;
	}

	private KafkaDestination.Builder<byte[]> destination() {
		return KafkaDestination.builder(byte[].class).config(this.cluster.config());
	}

	private static ApplicationContextInitializer<ConfigurableApplicationContext> destinationBean(String name,
			KafkaDestination.Builder<byte[]> destination) {
		RootBeanDefinition definition = new RootBeanDefinition(KafkaDestination.class, destination::build);
		definition.setTargetType(ResolvableType.forClassWithGenerics(KafkaDestination.class, byte[].class));
		return (context) -> ((BeanDefinitionRegistry) context).registerBeanDefinition(name, definition);
	}

}
