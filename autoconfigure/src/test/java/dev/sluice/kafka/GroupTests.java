package dev.sluice.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import dev.sluice.flow.Destination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Origin;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class GroupTests extends BrokerTests {

	@TempDir
	Path folder;

	@Test
	void aKilledRunsPartitionsAndTransactionDoNotHoldUpTheNext() {
		String in = topicOf(4, 200);
		String out = this.kafka.topic(1);
		Process other = ChildJvm.start(ChildJvm.ownClassPath(), ChildJvm.LIGHT, this.folder.resolve("log"),
				StuckRun.class.getName(), this.kafka.bootstrapServers(), in, out, this.group);
		eventually().until(() -> this.kafka.endOffsets(out).containsValue(120L));
		other.destroyForcibly().onExit().join();
		RunResult result = source(in).build().linkTo(destination(out).transactional(true).build()).execute();
		assertThat(result.read()).isEqualTo(100);
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 200));
	}

	@Test
	void aStaticMemberResumesAfterItWasKilled() {
		String in = topicOf(4, 200);
		String out = this.kafka.topic(1);
		Process other = ChildJvm.start(ChildJvm.ownClassPath(), ChildJvm.LIGHT, this.folder.resolve("log"),
				StuckRun.class.getName(), this.kafka.bootstrapServers(), in, out, this.group, "only");
		eventually().until(() -> this.kafka.endOffsets(out).containsValue(120L));
		Network twin = source(in, "group.instance.id", "only").groupTimeout(Duration.ofSeconds(1))
			.build()
			.linkTo(this.memory);
		assertThatExceptionOfType(GroupTimeoutException.class).isThrownBy(twin::execute);
		other.destroyForcibly().onExit().join();
		source(in, "group.instance.id", "only").build().linkTo(destination(out).transactional(true).build()).execute();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 200));
	}

	@Test
	void aRunThatHasReadItsShareLeavesALiveMemberItsOwn() {
		String topic = topicOf(2, 0);
		try (Run holder = source(topic).build().linkTo(Destination.<Row>discard()).start()) {
			eventually().until(() -> this.kafka.committed(this.group).size() == 2);
			holder.pause();
			eventually().during(Duration.ofSeconds(1)).until(() -> holder.status().state() == RunStatus.State.PAUSED);
			this.kafka.write(topic, Row.json(0, 10));
			assertThat(source(topic).groupTimeout(Duration.ofSeconds(7)).build().linkTo(this.memory).execute())
				.extracting(RunResult::read, RunResult::remaining)
				.containsExactly(5L, 5L);
		}
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void largeKeysAndHeadersThatCompressWellFitASmallHeap(boolean header) throws IOException {
		String topic = this.kafka.topic(1);
		byte[] large = new byte[900_000];
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("compression.type", "zstd")) {
			for (int n = 0; n < 300; n++) {
				ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, header ? null : large,
						header ? new byte[1] : null);
				record.headers().add("large", header ? large : null);
				TestCluster.get(producer.send(record));
			}
		}
		Path log = this.folder.resolve("log");
		Process run = ChildJvm.start(ChildJvm.ownClassPath(),
				List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m"), log, DiscardingRun.class.getName(),
				this.kafka.bootstrapServers(), topic, this.group);
		assertThat(run.onExit().join().exitValue()).as(Files.readString(log)).isZero();
		assertThat(committed(topic)).isEqualTo(300);
	}

	@Test
	void aStreamWhoseGroupIsGoneJoinsAgain() {
		String topic = topicOf(1, 5);
		try (Run run = source(topic, "group.instance.id", "only").build().linkTo(this.memory).start()) {
			eventually().until(() -> committed(topic) == 5);
			eventually().ignoreExceptions().until(() -> {
				TestCluster.get(this.kafka.admin()
					.removeMembersFromConsumerGroup(this.group, new RemoveMembersFromConsumerGroupOptions())
					.all());
				return TestCluster.get(this.kafka.admin().deleteConsumerGroups(List.of(this.group)).all()) == null;
			});
			this.kafka.write(topic, Row.json(5, 6));
			eventually().ignoreExceptions().until(() -> run.status().state().hasEnded() || committed(topic) == 6);
			assertThat(run.status().state()).isEqualTo(RunStatus.State.RUNNING);
		}
	}

	@Test
	void aMemberThatHoldsPartitionsAndDoesNotReadIsATimeoutAndNoSuccess() {
		String topic = topicOf(1, 5);
		CountDownLatch release = new CountDownLatch(1);
		Run holder = source(topic).build().map((row) -> {
			Waits.blockOn(release);
			return row;
		}).linkTo(this.memory).start();
		eventually().until(() -> holder.status().oldestUnfinished() != null);
		assertThatExceptionOfType(GroupTimeoutException.class)
			.isThrownBy(source(topic).groupTimeout(Duration.ofSeconds(3)).build().linkTo(this.memory)::execute);
		release.countDown();
		holder.close();
	}

	@Test
	void aStepThatBlocksForGoodIsNamedAndStaysUncommittedAtShutdown() {
		String topic = topicOf(1, 20_000);
		Run run = source(topic).build().map((row) -> {
			if (row.n() == 7) {
				Waits.blockOn(new CountDownLatch(1));
			}
			return row;
		}).linkTo(this.memory).shutdownTimeout(Duration.ofMillis(500)).start();
		eventually().until(() -> new Origin(topic, 0, 7).equals(run.status().oldestUnfinished())
				&& run.status().result().remaining() == 19_993);
		assertThat(run.status().inFlight()).isLessThan(10_000);
		run.close();
		assertThat(run.status().state()).isEqualTo(RunStatus.State.COMPLETED);
		assertThat(committed(topic)).isEqualTo(7);
	}

	@Test
	void aStreamThatIsClosedAndStartedAgainRepeatsNothing() {
		String topic = this.kafka.topic(3);
		this.kafka
			.send(Row.range(0, 3000).stream().map((row) -> record(topic, "k" + row.n() % 50, row.json())).toList());
		KafkaSource<Row> source = source(topic).build();
		try (Run run = source.map((row) -> {
			Waits.work(10);
			return row;
		}).linkTo(this.memory).workers(4).start()) {
			eventually().until(() -> run.status().result().read() > 100);
		}
		source.linkTo(this.memory).execute();
		assertThat(this.memory.rows().stream().sorted(Comparator.comparing(Row::n)))
			.containsExactlyElementsOf(Row.range(0, 3000));
	}

	@Test
	void aPausedStreamKeepsItsPlaceAndSeesItsLag() {
		String topic = topicOf(1, 3);
		try (Run run = source(topic).timeout(SHORT_TIMEOUT).build().linkTo(this.memory).start()) {
			eventually().until(() -> committed(topic) == 3);
			run.pause();
			eventually().during(Duration.ofMillis(500)).until(() -> run.status().state() == RunStatus.State.PAUSED);
			this.kafka.write(topic, Row.json(3, 5));
			eventually().until(() -> run.status().result().remaining() == 2);
			assertThat(this.memory.rows()).hasSize(3);
			run.resume();
			eventually().until(() -> this.memory.rows().size() == 5);
		}
	}

	@Test
	void aFetchThatUnpacksToMoreThanThePollBudgetLosesNothing() {
		String topic = this.kafka.topic(1);
		Iterable<String> rows = () -> IntStream.range(0, 150)
			.mapToObj((n) -> "{\"n\":" + n + ",\"pad\":\"" + "x".repeat(500_000) + "\"}")
			.iterator();
		MemorySource.<String>of(rows)
			.linkTo(KafkaDestination.builder(String.class)
				.config(this.kafka.config("compression.type", "lz4"))
				.topic(topic)
				.build())
			.execute();
		source(topic).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 150));
	}

	/** Commits 100 records, writes 19 more, and then waits to be killed. */
	static final class StuckRun {

		public static void main(String[] args) {
			Map<String, Object> config = (args.length > 4)
					? Map.of("bootstrap.servers", args[0], "group.instance.id", args[4])
					: Map.of("bootstrap.servers", args[0]);
			AtomicInteger seen = new AtomicInteger();
			KafkaSource.builder(Row.class).config(config).topic(args[1]).groupId(args[3]).build().map((row) -> {
				if (seen.incrementAndGet() == 120) {
					Waits.blockOn(new CountDownLatch(1));
				}
				return row;
			})
				.linkTo(KafkaDestination.builder(Row.class)
					.config(config)
					.topic(args[2])
					.transactional(true)
					.batchSize(100)
					.build())
				.execute();
		}

	}

	static final class DiscardingRun {

		public static void main(String[] args) {
			KafkaSource.builder(byte[].class)
				.config(Map.of("bootstrap.servers", args[0]))
				.topic(args[1])
				.groupId(args[2])
				.build()
				.linkTo(Destination.<byte[]>discard())
				.execute();
		}

	}

}
