package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.operations.SluiceEndpoint.Action;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Origin;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class StreamRecoveryTests {

	private final TestCluster kafka = TestCluster.shared();

	private final ApplicationContextRunner app = Operations.RUNNER
		.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, StreamsAutoConfiguration.class))
		.withPropertyValues("management.endpoints.web.exposure.include=sluice");

	@Test
	void aDeclaredNetworkThatReachesNoBrokerAtTheStartIsDownUntilItDoes() {
		String topic = Operations.topicOf(3);
		String nobody = "127.0.0.1:" + ChildJvm.freePort();
		AtomicBoolean reachable = new AtomicBoolean();
		MemoryDestination<Integer> out = new MemoryDestination<>();
		Network network = KafkaSource.builder(Integer.class)
			.topic(topic)
			.groupId(topic)
			.builderContext((consumer) -> consumer.withProperties(reachable.get() ? this.kafka.config()
					: Map.of("bootstrap.servers", nobody, "default.api.timeout.ms", 200)))
			.build()
			.linkTo(out);
		this.app.withBean("copy", Network.class, () -> network)
			.withPropertyValues("sluice.networks.copy.mode=continuous")
			.run((context) -> {
				eventually().until(() -> health(context).getStatus().equals(Status.DOWN));
				assertThat(health(context).getDetails().toString()).contains(nobody, "Check bootstrap.servers");
				reachable.set(true);
				eventually().until(() -> out.rows().size() == 3 && health(context).getStatus().equals(Status.UP));
			});
	}

	@Test
	void theEndpointRestartsAFailedStreamAndNoOther() {
		String in = TestCluster.uniqueName();
		String out = this.kafka.topic(1);
		this.app
			.withPropertyValues("spring.kafka.bootstrap-servers=" + this.kafka.bootstrapServers(),
					"sluice.streams.copy.input-topic=" + in, "sluice.streams.copy.group-id=" + in,
					"sluice.streams.copy.output-topic=" + out)
			.run((context) -> {
				SluiceEndpoint endpoint = context.getBean(SluiceEndpoint.class);
				eventually().until(() -> health(context).getStatus().equals(Status.DOWN));
				this.kafka.write(this.kafka.topic(in, 1, Map.of()), List.of("1"));
				assertThat(endpoint.control("copy", Action.RESTART).state()).isNotEqualTo("FAILED");
				eventually().until(() -> this.kafka.values(out).equals(List.of("1")));
				assertThat(health(context).getStatus()).isEqualTo(Status.UP);
				assertThat(context.getBean(Streams.class).getExitCode()).isZero();
				for (String name : List.of("copy", "unknown")) {
					assertThatExceptionOfType(InvalidEndpointRequestException.class)
						.isThrownBy(() -> endpoint.control(name, Action.RESTART));
				}
				assertThat(endpoint.stream("unknown")).isNull();
			});
	}

	@Test
	void aRestartRunsAFailedScheduleNow() {
		AtomicInteger runs = new AtomicInteger();
		Network network = MemorySource.of(List.of(1))
			.map((n) -> n / runs.getAndIncrement())
			.linkTo(new MemoryDestination<>());
		// It is due just after the start, and then not for a minute.
		LocalTime due = LocalTime.now(ZoneId.systemDefault()).plusSeconds(3);
		this.app.withBean("nightly", Network.class, () -> network)
			.withPropertyValues("sluice.networks.nightly.schedule=%d * * * * *".formatted(due.getSecond()))
			.run((context) -> {
				eventually().until(() -> health(context).getStatus().equals(Status.DOWN));
				assertThat(context.getBean(Streams.class).restart("nightly")).isTrue();
				eventually().until(() -> health(context).getStatus().equals(Status.UP));
				assertThat(runs).hasValue(2);
			});
	}

	@Test
	void aCountThatTakesLongIsMadeOnceAndAnswersALaterRequest() {
		CountDownLatch gate = new CountDownLatch(1);
		AtomicInteger counts = new AtomicInteger();
		IntFunction<List<DeadLetter>> letters = (limit) -> {
			Waits.blockOn((counts.incrementAndGet() == 1) ? gate : new CountDownLatch(1));
			return IntStream.range(0, limit)
				.mapToObj((n) -> new DeadLetter(new Origin("t", 0, n), 0, null, null, List.of(), "E", "reason " + n))
				.toList();
		};
		try (DeadLetterCounter counter = new DeadLetterCounter(Duration.ofMillis(10))) {
			assertThat(counter.report("s", letters).problem()).contains("still being counted");
			assertThat(counter.report("s", letters).pending()).isNull();
			assertThat(counts).hasValueLessThan(2);
			gate.countDown();
			eventually().until(() -> counter.report("s", letters).pending() != null);
			DeadLetterReport report = counter.report("s", letters);
			assertThat(report.pending()).isEqualTo(DeadLetterCounter.MOST_COUNTED);
			assertThat(report.complete()).isFalse();
			assertThat(report.reasons()).hasSize(ReasonCounts.MOST_REASONS + 1).containsKey(ReasonCounts.OTHER);
		}
	}

	private static Health health(ApplicationContext context) {
		return context.getBean("sluiceHealthIndicator", HealthIndicator.class).health();
	}

}
