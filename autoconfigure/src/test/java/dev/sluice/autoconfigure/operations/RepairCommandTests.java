package dev.sluice.autoconfigure.operations;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.internal.CommandMode.Outcome;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Origin;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;

class RepairCommandTests {

	private final ApplicationContextRunner app = Operations.RUNNER
		.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, StreamsAutoConfiguration.class))
		.withBean("numbers", Network.class,
				() -> MemorySource.of(IntStream.range(0, 30).boxed().toList()).linkTo(new MemoryDestination<>()));

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			replay=numbrs                                 | no stream or network 'numbrs'. The application has [numbers]
			replya=numbers                                | The nearest is sluice.repair.replay
			limit=1                                       | one command, but has 0
			replay=numbers rewind=numbers                 | one command, but has 2
			replay=                                       | sluice.repair.replay is empty
			replay=numbers offset=                        | sluice.repair.offset is empty
			replay=numbers ofset=7                        | The nearest is sluice.repair.offset
			replay=numbers offset=9-7                     | It takes numbers and ranges
			replay=numbers offset=7,                      | It takes numbers and ranges
			replay=numbers limit=0                        | It takes a positive number
			dead-letters=numbers details=yes              | It takes true or false
			dry-run=numbers key=a                         | sluice.repair.key does not apply to dry-run
			backfill=numbers                              | sluice.repair.from is missing
			backfill=numbers from=2026-03-04 until=2026-03-04 | sluice.repair.from is not before
			rewind=numbers to=2026-03-04T10:00:00         | a time with a zone
			""")
	void aWrongCommandDoesNothingAndExitsWithTwo(String options, String message) {
		Outcome outcome = repair(this.app, options);
		assertThat(outcome.report()).contains(message);
		assertThat(outcome.exitCode()).isEqualTo(2);
	}

	@Test
	void anOptionWithoutItsPrefixIsRefused() {
		assertThat(Operations.repair(this.app, "sluice.repair.replay=numbers", "offset=7").report())
			.contains("Write --sluice.repair.offset.");
	}

	@Test
	void environmentVariablesGiveACommandToo() {
		StandardEnvironment environment = new StandardEnvironment();
		assertThat(RepairRequest.isPresentIn(environment)).isFalse();
		environment.getPropertySources()
			.addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment",
					Map.of("SLUICE_REPAIR_DRY_RUN", "numbers", "SLUICE_REPAIR_LIMIT", "5")));
		assertThat(RepairRequest.isPresentIn(environment)).isTrue();
		assertThat(new RepairRequest(environment))
			.extracting(RepairRequest::command, (request) -> request.limit().get())
			.containsExactly(RepairRequest.Command.DRY_RUN, 5);
	}

	@Test
	void aCommandThatFailsSaysWhyAndExitsWithOne() {
		Outcome outcome = repair(this.app, "rewind=numbers to=2026-03-04");
		assertThat(outcome.report()).contains("The command has failed", "memory");
		assertThat(outcome.exitCode()).isOne();
	}

	@Test
	void aDryRunCountsAllRowsAndShowsTwentyOrItsLimit() {
		assertThat(repair(this.app, "dry-run=numbers").report()).contains("and 10 more", "\n30 ");
		assertThat(repair(this.app, "dry-run=numbers limit=25").report()).contains(" 24\n", "\n25 ")
			.doesNotContain("more");
	}

	@Test
	void theOptionsChooseLettersAndAReplayWhoseLettersFailAgainExitsWithThree() {
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(2);
		Instant start = Instant.now().minusSeconds(100);
		kafka.send(IntStream.range(0, 10)
			.mapToObj((n) -> new ProducerRecord<>(topic, n % 2, start.plusSeconds(n).toEpochMilli(),
					TestCluster.bytes("k" + n), TestCluster.bytes("{")))
			.toList());
		ApplicationContextRunner copy = this.app.withPropertyValues(
				"spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(), "sluice.streams.copy.auto-start=false",
				"sluice.streams.copy.input-topic=" + topic, "sluice.streams.copy.group-id=" + topic,
				"sluice.streams.copy.output-topic=" + kafka.topic(1), "sluice.streams.copy.on-error=dead-letter");
		copy.run((context) -> context.getBean(Streams.class).network("copy").execute());
		Map.of("partition=1 offset=0,3-9", List.of("k1", "k7", "k9"), "topic=other", List.<String>of(),
				"reason=JSON from=%s until=%s".formatted(start.plusMillis(3500), start.plusMillis(5500)),
				List.of("k4", "k5"), "partition=0 limit=2", List.of("k0", "k2"))
			.forEach((options, keys) -> assertThat(repair(copy, "dead-letters=copy " + options).report().split("\\s+"))
				.filteredOn((word) -> word.matches("k\\d"))
				.containsExactlyInAnyOrderElementsOf(keys));
		Outcome replay = repair(copy, "replay=copy partition=1 limit=2");
		assertThat(replay.report()).containsPattern("\n2 +0 +0 +0 +2 +0");
		assertThat(replay.exitCode()).isEqualTo(3);
	}

	@Test
	void dataCannotForgeALineOrReachTheTerminal() {
		String text = "a\nLETTERS\r\u001b[2J\u009b\u2028\u202e";
		LetterListing listing = new LetterListing(20, true);
		listing.add(new DeadLetter(new Origin(text, 0, 0), 0, TestCluster.bytes(text), TestCluster.bytes(text),
				List.of(), text, text, text, text));
		String report = listing.report("x", 1);
		assertThat(report).doesNotContain("\r", "\u001b", "\u009b", "\u2028", "\u202e").contains("a\\nLETTERS\\u000d");
		assertThat(report.lines()).filteredOn((line) -> line.startsWith("LETTERS")).hasSize(1);
	}

	@Test
	void aCommandStartsNothingElseAndEndsTheJvmWithItsCode(@TempDir Path folder) throws Exception {
		TestCluster kafka = TestCluster.shared();
		String in = Operations.topicOf(3);
		String out = kafka.topic(1);
		Process process = ChildJvm.start(ChildJvm.ownClassPath(), ChildJvm.LIGHT, folder.resolve("output"),
				App.class.getName(), "--spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(), "--in=" + in,
				"--logging.level.org.springframework.kafka=DEBUG", "--sluice.streams.other.input-topic=" + in,
				"--sluice.streams.other.output-topic=" + out, "--sluice.networks.halves.mode=continuous",
				"--sluice.repair.dry-run=halves");
		try {
			assertThat(process.waitFor(Waits.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
			String output = Files.readString(folder.resolve("output"));
			assertThat(process.exitValue()).as(output).isEqualTo(3);
			assertThat(output).contains("This was a dry run of halves")
				.doesNotContain("real work", "ListenerContainer");
			assertThat(kafka.values(out)).isEmpty();
		}
		finally {
			process.destroyForcibly();
		}
	}

	private static Outcome repair(ApplicationContextRunner app, String options) {
		return Operations.repair(app, ("sluice.repair." + options.replace(" ", " sluice.repair.")).split(" "));
	}

	@EnableScheduling
	@ImportAutoConfiguration({ KafkaAutoConfiguration.class, SluiceAutoConfiguration.class,
			StreamsAutoConfiguration.class, OperationsAutoConfiguration.class })
	static class App {

		public static void main(String[] args) {
			SpringApplication.run(App.class, args);
		}

		@Bean
		Network halves() {
			return MemorySource.of(List.of(1, 0, 2))
				.map((n) -> 2 / n)
				.linkTo(Destination.discard())
				.onError(ErrorPolicy.deadLetter(new MemoryDestination<>()));
		}

		@Bean
		ApplicationRunner runner() {
			return (arguments) -> work();
		}

		@Scheduled(fixedDelay = 1)
		@KafkaListener(topics = "${in}", groupId = "${in}")
		void work() {
			System.out.println("real work");
		}

	}

}
