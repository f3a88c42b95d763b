package dev.sluice.flow;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * No thread of a run dies unnoticed or outlives its session, and no run outlives its
 * owner.
 */
@Execution(ExecutionMode.CONCURRENT)
class EndingTests {

	private final VirtualClock clock = new VirtualClock();

	private final MemoryDestination<Integer> out = new MemoryDestination<>();

	@Test
	void aSinkThatLeavesItsInterruptFlagSetGoesOn() {
		RunResult result = MemorySource.of(NetworkTests.numbers(30))
			.linkTo(Destination.<Integer>ofBatches(10, Duration.ofSeconds(1), (rows) -> {
				Waits.work(1);
				Thread.currentThread().interrupt();
			}))
			.execute();
		assertThat(result.written()).isEqualTo(30);
	}

	@Test
	void anErrorInAnAsynchronousStepIsTreatedAsInMap() {
		Network network = MemorySource.of(NetworkTests.numbers(3000)).mapAsync((n) -> {
			if (n % 2 == 0) {
				throw new AssertionError();
			}
			return CompletableFuture.completedFuture(n);
		}).linkTo(this.out);
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withCauseInstanceOf(AssertionError.class);
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(1500);
	}

	@Test
	void aConnectorsThreadThatDiesFailsTheRun() {
		DestinationConnector<Integer> dying = (
				context) -> (message) -> (ack) -> context.threads("doomed").newThread(() -> {
					throw new IllegalStateException();
				}).start();
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(MemorySource.of(List.of(1)).linkTo(dying).shutdownTimeout(Duration.ofMillis(50))::execute)
			.withCauseInstanceOf(IllegalStateException.class);
	}

	@Test
	void aTimeoutMayBeForever() {
		Duration forever = ChronoUnit.FOREVER.getDuration();
		Network network = MemorySource.of(List.of(1))
			.mapAsync(CompletableFuture::completedFuture, 1, forever)
			.linkTo(Destination.ofBatches(10, forever, List::clear))
			.commitInterval(forever)
			.shutdownTimeout(forever)
			.outageTimeout(forever);
		try (Run run = network.start()) {
			assertThat(run.await().written()).isOne();
		}
	}

	@Test
	void aListenersErrorChangesNothing() {
		RunListener broken = new RunListener() {

			@Override
			public void started(Run run) {
				throw new AssertionError();
			}

		};
		assertThat(MemorySource.of(List.of(1)).linkTo(this.out).listener(broken).execute().written()).isEqualTo(1);
	}

	@Test
	void aListenerCanCloseItsRunAndAskForTheResultAtTheEnd() {
		CompletableFuture<Throwable> tooEarly = new CompletableFuture<>();
		CompletableFuture<RunResult> atTheEnd = new CompletableFuture<>();
		RunListener closing = new RunListener() {

			@Override
			public void progress(Run run, RunStatus status) {
				tooEarly.complete(catchThrowable(run::await));
				run.close();
			}

			@Override
			public void finished(Run run, RunStatus status) {
				atTheEnd.complete(run.await());
			}

		};
		Iterable<Integer> endless = () -> Stream.generate(() -> 1).iterator();
		Run run = MemorySource.<Integer>of(endless)
			.throttle(100, Duration.ofSeconds(1))
			.linkTo(Destination.discard())
			.shutdownTimeout(Duration.ofHours(1))
			.listener(closing)
			.start();
		RunResult result = run.await();
		assertThat(atTheEnd).isCompletedWithValue(result);
		assertThat(tooEarly.join()).hasMessageContaining("its own listener");
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aNewSessionWaitsForAStepThatIgnoresInterrupts(boolean async) {
		ScriptedSource source = new ScriptedSource(this.clock, 3, 1, 0);
		CompletableFuture<Integer> release = new CompletableFuture<>();
		AtomicInteger calls = new AtomicInteger();
		AtomicBoolean lost = new AtomicBoolean();
		source.script = () -> (calls.get() == 1 && lost.compareAndSet(false, true))
				? ScriptedSource.Event.LOST_CONNECTION : ScriptedSource.Event.NONE;
		Function<Integer, CompletableFuture<Integer>> call = (n) -> (calls.incrementAndGet() == 1) ? release
				: CompletableFuture.completedFuture(n);
		Flow<Integer> rows = async ? source.mapAsync(call, 1, Duration.ofHours(1))
				: source.map(call.andThen(CompletableFuture::join));
		try (Run run = this.clock.start(rows.linkTo(this.out), Plan.Mode.STREAM)) {
			eventually().until(() -> run.status().state() == RunStatus.State.RECONNECTING);
			Duration since = this.clock.elapsed();
			eventually().until(() -> this.clock.elapsed().minus(since).toSeconds() > 5);
			assertThat(calls).hasValue(1);
			release.complete(0);
			eventually().until(() -> source.committedRecords() == 3);
		}
		assertThat(this.out.rows()).endsWith(0, 1, 2);
	}

	@Test
	void aRuntimeStopsEveryRunAndRefusesNewOnesFromOtherThreads() {
		SluiceRuntime runtime = new SluiceRuntime(List::of, JsonMapping::standard, null);
		Iterable<Integer> endless = () -> Stream.generate(() -> 1).iterator();
		Network network = MemorySource.<Integer>of(endless).linkTo(Destination.discard()).runtime(runtime);
		Run stream = network.start();
		Run bounded = network.submit();
		runtime.stop();
		assertThat(List.of(stream, bounded)).extracting((run) -> run.status().state())
			.containsExactly(RunStatus.State.COMPLETED, RunStatus.State.CANCELLED);
		assertThat(CompletableFuture.supplyAsync(network::start, (work) -> new Thread(work).start()))
			.failsWithin(Duration.ofSeconds(60))
			.withThrowableThat()
			.withCauseInstanceOf(RunCancelledException.class);
	}

	@Test
	@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM")
	void sigtermWithoutSpringAbortsARunsTransactionAndCommitsAStream(@TempDir Path folder) throws Exception {
		TestCluster kafka = TestCluster.shared();
		String in = kafka.topic(1);
		String ofRun = kafka.topic(1);
		String ofStream = kafka.topic(1);
		kafka.write(in, Row.json(0, 5000));
		Path log = folder.resolve("log");
		Process job = ChildJvm.start(ChildJvm.ownClassPath(),
				Stream.concat(ChildJvm.LIGHT.stream(), Stream.of("-Dlog=INFO")).toList(), log, Job.class.getName(),
				kafka.bootstrapServers(), in, ofRun, ofStream);
		eventually().until(() -> Stream.of(ofRun, ofStream)
			.allMatch((topic) -> kafka.endOffsets(topic).values().iterator().next() > 0));
		job.destroy();
		job.waitFor();
		// Reading would wait for a transaction that was left open.
		assertThat(kafka.values(ofRun)).isEmpty();
		assertThat(kafka.values(ofStream)).isNotEmpty().hasSize(5000 - (int) kafka.lag(ofStream, in));
		assertThat(TestCluster.get(kafka.admin().describeConsumerGroups(List.of(ofRun, ofStream)).all()).values())
			.allMatch((group) -> group.members().isEmpty());
		assertThat(Files.readAllLines(log)).filteredOn((line) -> line.contains("was stopped with the application"))
			.hasSize(2);
	}

	static final class Job {

		public static void main(String[] args) {
			copy(args, args[3]).start();
			copy(args, args[2]).execute();
		}

		private static Network copy(String[] args, String to) {
			Map<String, Object> config = Map.of("bootstrap.servers", args[0]);
			return KafkaSource.builder(Row.class).config(config).topic(args[1]).groupId(to).build().map((row) -> {
				Waits.work(20);
				return row;
			}).linkTo(KafkaDestination.builder(Row.class).config(config).topic(to).transactional(true).build());
		}

	}

}
