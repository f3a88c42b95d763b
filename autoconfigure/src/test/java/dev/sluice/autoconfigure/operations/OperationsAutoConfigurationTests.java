package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ApplicationListener;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

class OperationsAutoConfigurationTests {

	@Test
	void withoutTheLibrariesOnlyTheLogAndTheEventsRemain() {
		Operations.RUNNER.withPropertyValues("management.endpoints.web.exposure.include=*")
			.withClassLoader(new FilteredClassLoader("io.micrometer", "org.springframework.boot.health",
					"org.springframework.boot.actuate"))
			.run((context) -> {
				assertThat(context.getBeanNamesForType(RunListener.class))
					.containsExactlyInAnyOrder("sluiceRunRegistry", "sluiceProgressLog", "sluiceRunEvents");
				assertThat(context).doesNotHaveBean("sluiceHealthIndicator").doesNotHaveBean("sluiceEndpoint");
			});
	}

	@Test
	void healthFollowsBootsSwitch() {
		Operations.RUNNER.withPropertyValues("management.health.sluice.enabled=false")
			.run((context) -> assertThat(context).doesNotHaveBean("sluiceHealthIndicator"));
	}

	@ParameterizedTest
	@CsvSource({ "stall-timeout=0, stall-timeout must be longer", "stal-timeout=1m, stal-timeout" })
	void aBadPropertyStopsStartUp(String property, String expected) {
		Operations.RUNNER.withPropertyValues("sluice.operations." + property)
			.run((context) -> assertThat(context).getFailure().hasStackTraceContaining(expected));
	}

	@Test
	void aLongRunLogsAndPublishesItsProgressAndEndsWithASummary() {
		List<RunEvent> events = new CopyOnWriteArrayList<>();
		List<String> lines = new CopyOnWriteArrayList<>();
		AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {

			@Override
			protected void append(ILoggingEvent event) {
				lines.add(event.getFormattedMessage());
			}

		};
		appender.start();
		Logger logger = (Logger) LoggerFactory.getLogger("dev.sluice.progress");
		logger.setLevel(Level.INFO);
		logger.setAdditive(false);
		logger.addAppender(appender);
		CountDownLatch gate = new CountDownLatch(1);
		String topic = Operations.topicOf(4);
		Operations.RUNNER.withPropertyValues("sluice.operations.progress-interval=1s").run((context) -> {
			context.addApplicationListener(
					ApplicationListener.forPayload((Object payload) -> events.add((RunEvent) payload)));
			Network network = Operations.watched(context, "billing",
					Operations.source(topic)
						.map((row) -> (row.asInt() == 3) ? Operations.after(gate, row) : row)
						.linkTo(new MemoryDestination<>()));
			Run run = network.submit();
			eventually().until(() -> lines.stream()
				.anyMatch((line) -> line.matches("billing: 3 of 4 records \\(75%\\), \\d+/s, .* left")));
			gate.countDown();
			run.await();
			assertThat(events.stream().map((event) -> event.getClass().getSimpleName()).distinct())
				.containsExactly("Started", "Progress", "Finished");
			network.execute();
		});
		logger.detachAppender(appender);
		assertThat(lines).filteredOn((line) -> line.startsWith("billing: completed"))
			.singleElement()
			.asString()
			.contains("4 read, 4 written");
	}

	@Test
	void progressIsWordedWithItsRateAndTheTimeLeft() {
		RunResult result = new RunResult(1_200_000, 1_199_000, 3, 990, 7, 0, 0, 3_600_000, Delivery.AT_LEAST_ONCE,
				Duration.ofSeconds(30));
		RunStatus status = new RunStatus(RunStatus.State.CANCELLED, result, OptionalLong.of(4_800_000), 0, null,
				Instant.EPOCH, null);
		assertThat(StatusFormatter.progress(status))
			.isEqualTo("1,200,000 of 4,800,000 records (25%), 40,000/s, 1 min 30 s left");
		assertThat(StatusFormatter.summary(status))
			.isEqualTo("cancelled after 30.0 s: 1,200,000 read, 1,199,000 written, "
					+ "990 filtered, 3 skipped, 7 dead-lettered, 3,600,000 remaining, 40,000/s");
	}

}
