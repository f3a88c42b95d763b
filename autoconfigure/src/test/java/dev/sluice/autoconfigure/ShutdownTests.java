package dev.sluice.autoconfigure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import dev.sluice.autoconfigure.operations.OperationsAutoConfiguration;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Sends SIGTERM to an application that has three runs at work, in a JVM of its own.
 */
class ShutdownTests {

	private static final List<String> RUNS = List.of("runner", "scheduled", "stream");

	private final TestCluster kafka = TestCluster.shared();

	@Test
	void sigtermAbortsBoundedRunsAndCommitsStreamsBeforeTheirBeansStop(@TempDir Path folder) throws Exception {
		String in = this.kafka.topic(1);
		this.kafka.write(in, IntStream.range(0, 20_000).mapToObj(String::valueOf).toList());
		RUNS.forEach((name) -> this.kafka.topic(in + name, 1, Map.of()));
		Path log = folder.resolve("output");
		Process process = ChildJvm.start(ChildJvm.ownClassPath(), ChildJvm.LIGHT, log, App.class.getName(),
				"--spring.kafka.bootstrap-servers=" + this.kafka.bootstrapServers(), "--in=" + in,
				"--logging.level.dev.sluice=INFO");
		try {
			RUNS.forEach((name) -> eventually().until(() -> endOffset(in + name, IsolationLevel.READ_UNCOMMITTED) > 0));
			int before = Files.readAllLines(log).size();
			process.destroy();
			assertThat(process.waitFor(Waits.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();

			List<String> lines = Files.readAllLines(log).stream().skip(before).toList();
			assertThat(process.exitValue()).isEqualTo(143);
			assertThat(String.join("\n", lines)).contains("The service closes with 0 runs at work")
				.doesNotContain("Application run failed", "Exception in thread");
			assertThat(lines).filteredOn((line) -> line.contains("INFO") && line.contains(" after "))
				.extracting((line) -> line.replaceAll(".* (\\w+: \\w+) after.*", "$1"))
				.containsExactlyInAnyOrder("runner: cancelled", "scheduled: cancelled", "stream: completed");
		}
		finally {
			process.destroyForcibly();
		}
		for (String name : RUNS) {
			assertThat(endOffset(in + name, IsolationLevel.READ_COMMITTED)).as("no open transaction of " + name)
				.isEqualTo(endOffset(in + name, IsolationLevel.READ_UNCOMMITTED));
			assertThat(TestCluster.get(this.kafka.admin().describeConsumerGroups(List.of(in + name)).all())
				.get(in + name)
				.members()).isEmpty();
		}
		assertThat(this.kafka.values(in + "runner")).isEmpty();
		assertThat(this.kafka.values(in + "scheduled")).isEmpty();
		assertThat(this.kafka.values(in + "stream")).isNotEmpty()
			.hasSize((int) (20_000 - this.kafka.lag(in + "stream", in)));
	}

	private long endOffset(String topic, IsolationLevel isolation) {
		TopicPartition partition = new TopicPartition(topic, 0);
		return TestCluster
			.get(this.kafka.admin()
				.listOffsets(Map.of(partition, OffsetSpec.latest()), new ListOffsetsOptions(isolation))
				.partitionResult(partition))
			.offset();
	}

	@EnableScheduling
	@ImportAutoConfiguration({ SluiceAutoConfiguration.class, OperationsAutoConfiguration.class })
	static class App {

		private final Environment environment;

		private final Service service;

		App(Environment environment, SluiceRuntime runtime) {
			this.environment = environment;
			this.service = new Service(runtime);
		}

		public static void main(String[] args) {
			SpringApplication.run(App.class, args);
		}

		@Bean
		Service service() {
			return this.service;
		}

		@Bean
		ApplicationRunner runner() {
			return (arguments) -> {
				copy("stream").start();
				copy("runner").execute();
			};
		}

		@Scheduled(fixedDelay = 1, timeUnit = TimeUnit.HOURS)
		void scheduled() {
			copy("scheduled").execute();
		}

		/** Built by hand, so nothing but the runtime ties it to the context. */
		private Network copy(String name) {
			String in = this.environment.getRequiredProperty("in");
			Map<String, String> config = Map.of("bootstrap.servers",
					this.environment.getRequiredProperty("spring.kafka.bootstrap-servers"));
			return KafkaSource.builder()
				.config(config)
				.topic(in)
				.groupId(in + name)
				.build()
				.map(this.service::call)
				.linkTo(KafkaDestination.builder().config(config).topic(in + name).transactional(true).build())
				.named(name);
		}

	}

	/** A bean of the phase that Spring stops first. */
	static class Service implements SmartLifecycle {

		private final SluiceRuntime runtime;

		Service(SluiceRuntime runtime) {
			this.runtime = runtime;
		}

		<T> T call(T row) {
			Waits.work(10);
			return row;
		}

		@Override
		public void start() {
		}

		@Override
		public void stop() {
			System.out.println("The service closes with " + this.runtime.runs().size() + " runs at work");
		}

		@Override
		public boolean isRunning() {
			return true;
		}

	}

}
