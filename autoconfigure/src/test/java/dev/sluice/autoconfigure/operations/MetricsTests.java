package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.Source;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.TestCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class MetricsTests {

	private final MeterRegistry meters = new SimpleMeterRegistry();

	private final ApplicationContextRunner runner = Operations.RUNNER.withBean(MeterRegistry.class, () -> this.meters);

	@Test
	void countsAddUpOverRuns() {
		String topic = Operations.topicOf(4);
		TestCluster.shared().write(topic, Arrays.asList("{", null, "9"));
		this.runner.run((context) -> {
			Network network = Operations.watched(context, "billing",
					Operations.source(topic)
						.toBuilder()
						.limit(3)
						.build()
						.filter((row) -> row.asInt() != 1)
						.linkTo(new MemoryDestination<>())
						.onError(ErrorPolicy.deadLetter(new MemoryDestination<>())));
			network.execute();
			network.execute();
			assertThat(Stream.of("read", "written", "filtered", "dead.lettered", "skipped").map(this::count))
				.containsExactly(6.0, 3.0, 1.0, 1.0, 1.0);
			assertThat(gauge("sluice.lag")).isEqualTo(1);
		});
		assertThat(
				this.meters.get("sluice.run.duration").tags("name", "billing", "outcome", "completed").timer().count())
			.isEqualTo(2);
	}

	@Test
	void aDeclaredSourceIsWatchedWithoutAnyCode() {
		String topic = Operations.topicOf(3);
		this.runner.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class))
			.withPropertyValues("spring.kafka.bootstrap-servers=" + TestCluster.shared().bootstrapServers(),
					"sluice.sources.billing.topic=" + topic, "sluice.sources.billing.group-id=" + topic,
					"management.endpoints.web.exposure.include=sluice")
			.run((context) -> {
				((Source<?>) context.getBean("billing")).linkTo(new MemoryDestination<>()).execute();
				assertThat(count("written")).isEqualTo(3);
				assertThat(context.getBean(SluiceEndpoint.class).overview().sources().get("billing").state())
					.isEqualTo("COMPLETED");
			});
	}

	@Test
	void workInFlightShowsAndAnAbortedTransactionIsNotCountedTwice() {
		String topic = Operations.topicOf(5);
		KafkaDestination<JsonNode> out = KafkaDestination.builder()
			.config(TestCluster.shared().config())
			.topic(TestCluster.shared().topic(1))
			.transactional(true)
			.build();
		CountDownLatch gate = new CountDownLatch(1);
		this.runner.run((context) -> {
			Network network = Operations.watched(context, "billing",
					Operations.source(topic)
						.map((row) -> (row.asInt() == 3) ? Operations.after(gate, row) : row)
						.linkTo(out)
						.shutdownTimeout(Duration.ofMillis(200)));
			try (Run cancelled = network.submit()) {
				eventually().until(() -> count("read") == 3 && gauge("sluice.records.in.flight") == 2);
				cancelled.stop();
			}
			assertThat(count("read")).isEqualTo(3);
			gate.countDown();
			network.execute();
			assertThat(count("read")).isEqualTo(5);
			assertThat(gauge("sluice.records.in.flight")).isZero();
		});
	}

	@Test
	void aRunIsObservedUnderItsCallerAndItsErrorHoldsNoData() {
		List<Observation.Context> stopped = new CopyOnWriteArrayList<>();
		ObservationRegistry observations = ObservationRegistry.create();
		observations.observationConfig().observationHandler(new ObservationHandler<>() {

			@Override
			public void onStop(Observation.Context context) {
				stopped.add(context);
			}

			@Override
			public boolean supportsContext(Observation.Context context) {
				return true;
			}

		});
		this.runner.withBean(ObservationRegistry.class, () -> observations).run((context) -> {
			Network network = Operations.watched(context, "billing",
					MemorySource.of(List.of("1", "private")).map(Integer::valueOf).linkTo(new MemoryDestination<>()));
			Observation.createNotStarted("request", observations)
				.observe(() -> assertThatThrownBy(network::execute).hasStackTraceContaining("private"));
		});
		Observation.Context run = stopped.get(0);
		assertThat(run.getName()).isEqualTo("sluice.run");
		assertThat(run.getParentObservation().getContextView().getName()).isEqualTo("request");
		assertThat(run.getLowCardinalityKeyValues().stream().map((tag) -> tag.getKey() + "=" + tag.getValue()))
			.containsExactly("kind=bounded", "name=billing", "outcome=failed");
		assertThat(run.getError()).hasMessageContaining("row 2").hasMessageNotContaining("private").hasNoCause();
	}

	@Test
	void traceContextGoesFromInputToOutputHeaders() {
		TestCluster cluster = TestCluster.shared();
		String in = cluster.topic(1);
		String out = cluster.topic(1);
		ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(in, bytes("1"));
		record.headers()
			.add("traceparent", bytes("00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"))
			.add("baggage", bytes("tenant=7"));
		cluster.send(List.of(record));
		this.runner.run(
				(context) -> Operations
					.watched(context, "billing",
							Operations.source(in)
								.flatMap((row) -> List.of(row, row))
								.linkTo(KafkaDestination.builder().config(cluster.config()).topic(out).build()))
					.execute());
		assertThat(cluster.read(out)).hasSize(2)
			.allSatisfy((written) -> assertThat(written.headers()).containsExactlyElementsOf(record.headers()));
	}

	// Meters hold their runs weakly, so they are read while the context is open.
	private double count(String what) {
		return this.meters.get("sluice.records." + what).tag("name", "billing").functionCounter().count();
	}

	private double gauge(String name) {
		return this.meters.get(name).tag("name", "billing").gauge().value();
	}

}
