package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class HealthTests {

	private final ApplicationContextRunner runner = Operations.RUNNER
		.withPropertyValues("sluice.operations.stall-timeout=2s");

	@Test
	void aStepThatBlocksForGoodIsDownAtItsOffsetWhichStaysUncommitted() {
		String topic = Operations.topicOf(5);
		this.runner.run((context) -> {
			Network network = Operations.source(topic)
				.map((row) -> (row.asInt() == 3) ? Operations.after(new CountDownLatch(1), row) : row)
				.linkTo(new MemoryDestination<>())
				.shutdownTimeout(Duration.ofMillis(200));
			try (Run run = Operations.watched(context, "clean", network).start()) {
				eventually().untilAsserted(() -> assertThat(details(context)).containsEntry("state", "RUNNING")
					.containsEntry("topic", topic)
					.containsEntry("partition", 0)
					.containsEntry("offset", 3L));
				assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
				assertThat(run.status().inFlight()).isEqualTo(2);
			}
			assertThat(TestCluster.shared().lag(topic, topic)).isEqualTo(2);
		});
	}

	@Test
	void anIdleStreamIsUpAndSoIsAPausedOneWithLagAlsoJustAfterItResumes() {
		String topic = Operations.topicOf(1);
		CountDownLatch gate = new CountDownLatch(1);
		this.runner.run((context) -> {
			Network network = Operations.source(topic)
				.map((row) -> (row.asInt() == 1) ? Operations.after(gate, row) : row)
				.linkTo(new MemoryDestination<>());
			try (Run run = Operations.watched(context, "clean", network).start()) {
				eventually().until(() -> run.status().result().read() == 1);
				staysUp(context);
				Operations.append(topic, 2);
				eventually().until(() -> run.status().result().remaining() == 1);
				run.pause();
				staysUp(context);
				run.resume();
				assertThat(health(context).getStatus()).isEqualTo(Status.UP);
				eventually().until(() -> health(context).getStatus().equals(Status.DOWN));
				gate.countDown();
				eventually().until(() -> health(context).getStatus().equals(Status.UP));
			}
			assertThat(health(context).getStatus()).isEqualTo(Status.UP);
		});
	}

	@Test
	void aFailedStreamIsDownAtItsRecordUntilItRunsAgainButAFailedBoundedRunIsNot() {
		String topic = Operations.topicOf(2);
		TestCluster.shared().write(topic, List.of("a private text"));
		this.runner.run((context) -> {
			Network network = Operations.watched(context, "clean",
					Operations.source(topic).linkTo(new MemoryDestination<>()));
			assertThatThrownBy(network::execute).isInstanceOf(BadRecordException.class);
			assertThat(health(context).getStatus()).isEqualTo(Status.UP);
			assertThatThrownBy(network.start()::await).isInstanceOf(BadRecordException.class);
			assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
			assertThat(details(context)).containsEntry("state", "FAILED").containsEntry("offset", 2L);
			assertThat(details(context).toString()).doesNotContain("private");
			try (Run again = network.onError(ErrorPolicy.skip()).start()) {
				eventually().until(() -> again.status().result().skipped() == 1);
				assertThat(health(context).getStatus()).isEqualTo(Status.UP);
			}
		});
	}

	@Test
	void theCheckAnswersWhileAStreamWaitsForItsSource() {
		CountDownLatch gate = new CountDownLatch(1);
		Source<Integer> unreachable = new SourceConnector<>() {

			@Override
			public String name() {
				return "unreachable";
			}

			@Override
			public Reader<?, Integer> open(ReadContext context) {
				return Connectors.of(Operations.after(gate, MemorySource.of(List.of(1)))).open(context);
			}

		};
		this.runner.run((context) -> {
			Run run = Operations.watched(context, "clean", unreachable.linkTo(new MemoryDestination<>())).start();
			eventually().until(() -> health(context).getStatus().equals(Status.DOWN));
			assertThat(details(context)).containsEntry("state", "STARTING");
			gate.countDown();
			run.await();
		});
	}

	private static void staysUp(ApplicationContext context) {
		eventually().during(Duration.ofMillis(2500)).until(() -> health(context).getStatus().equals(Status.UP));
	}

	private static Health health(ApplicationContext context) {
		return context.getBean(HealthIndicator.class).health();
	}

	@SuppressWarnings("unchecked") // Each stream's details are such a map.
	private static Map<String, Object> details(ApplicationContext context) {
		return (Map<String, Object>) health(context).getDetails().get("clean");
	}

}
