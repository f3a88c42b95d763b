package dev.sluice.flow;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Threads;
import dev.sluice.testing.Waits;
import org.junit.jupiter.api.Test;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class NetworkTests {

	private final MemoryDestination<Integer> out = new MemoryDestination<>();

	private final MemoryDestination<Integer> other = new MemoryDestination<>();

	static List<Integer> numbers(int count) {
		return IntStream.range(0, count).boxed().toList();
	}

	@Test
	void stepsRunInOrderAndEveryRowIsAccountedFor() {
		RunResult result = MemorySource.of(numbers(6))
			.filter((n) -> n != 1)
			.map((n) -> (n == 2) ? null : n)
			.flatMap((n) -> (n == 3) ? List.<Integer>of() : List.of(n, n * 10))
			.linkTo(this.out)
			.execute();
		assertThat(this.out.rows()).containsExactly(0, 0, 4, 40, 5, 50);
		assertThat(result).extracting(RunResult::read, RunResult::written, RunResult::filtered, RunResult::skipped)
			.containsExactly(6L, 6L, 2L, 1L);
	}

	@Test
	void withoutWorkersAStepNeedsNoSynchronization() {
		List<Integer> seen = new ArrayList<>();
		MemorySource.of(numbers(50_000)).filter(seen::add).linkTo(this.out).execute();
		assertThat(seen).isEqualTo(numbers(50_000)).isEqualTo(this.out.rows());
	}

	@Test
	void aMessageStepSeesAndSetsKeysAndHeaders() {
		MemorySource.ofMessages(List.of(Message.of(1).withKey("a").withHeader("h", "x")))
			.mapMessage((message) -> message.withKey(message.key() + message.value())
				.withHeader("h", message.header("h") + "y"))
			.linkTo(this.out)
			.execute();
		assertThat(this.out.messages()).singleElement()
			.extracting(Message::key, Message::headers)
			.containsExactly("a1", List.of(Header.of("h", "xy")));
	}

	@Test
	void aTombstoneTakesEveryBranchButStopsWhereItsKeyWouldNeedARow() {
		MemoryDestination<Integer> topic = MemoryDestination.withTombstones();
		MemoryDestination<Integer> rekeyed = MemoryDestination.withTombstones();
		Flow<Integer> rows = MemorySource.ofMessages(List.of(Message.<Integer>tombstone("k"))).map((n) -> n + 1);
		RunResult result = rows.linkTo(topic, (n) -> false)
			.linkTo(this.out)
			.and(rows.mapMessage((message) -> message.withKey("id" + message.value())).linkTo(rekeyed))
			.execute();
		assertThat(topic.messages()).singleElement().matches(Message::isTombstone);
		assertThat(rekeyed.messages()).isEmpty();
		assertThat(result.skipped()).isEqualTo(2);
	}

	@Test
	void aRowThatMatchesNoLinkIsAnErrorUnlessItIsDiscarded() {
		Links<Integer> links = MemorySource.of(numbers(7))
			.linkTo(this.out, (n) -> n % 2 == 0)
			.linkTo(this.other, (n) -> n % 3 == 0);
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(links::execute)
			.withMessageContainingAll("row 2 of memory", "matches no link");
		this.out.clear();
		this.other.clear();
		assertThat(links.discardUnmatched().execute().filtered()).isEqualTo(2);
		assertThat(this.out.rows()).containsExactly(0, 2, 4, 6);
		assertThat(this.other.rows()).containsExactly(0, 3, 6);
	}

	@Test
	void branchesShareTheStepsBeforeThem() {
		AtomicInteger calls = new AtomicInteger();
		Flow<Integer> shared = MemorySource.of(numbers(4)).map((n) -> n + 0 * calls.incrementAndGet());
		shared.when((n) -> n < 1)
			.map((n) -> n + 100)
			.linkTo(this.out)
			.and(shared.otherwise().linkTo(this.other))
			.execute();
		assertThat(calls).hasValue(4);
		assertThat(this.out.rows()).containsExactly(100);
		assertThat(this.other.rows()).containsExactly(1, 2, 3);
		assertThatIllegalArgumentException()
			.isThrownBy(() -> shared.linkTo(this.out).and(MemorySource.of(numbers(1)).linkTo(this.out)));
	}

	@Test
	void aRecordThatFailsHalfWayWritesNothing() {
		List<DeadLetter> letters = new ArrayList<>();
		MemorySource.of(List.of(2, 1, 3))
			.flatMap((n) -> List.of(n, n - 1))
			.map((n) -> 6 / n)
			.linkTo(this.out)
			.onError(ErrorPolicy.deadLetter(Destination.<DeadLetter>ofBatches(letters::addAll)))
			.execute();
		assertThat(this.out.rows()).containsExactly(3, 6, 2, 3);
		assertThat(letters).singleElement()
			.extracting((letter) -> TestCluster.text(letter.value()), DeadLetter::exception)
			.containsExactly("1", ArithmeticException.class.getName());
	}

	@Test
	void anEndlessIterableIsReadOnlyAsFastAsItIsWrittenAndAnInterruptCancels() throws InterruptedException {
		AtomicInteger taken = new AtomicInteger();
		CountDownLatch release = new CountDownLatch(1);
		Iterable<Integer> endless = () -> Stream.generate(taken::incrementAndGet).iterator();
		Run run = MemorySource.<Integer>of(endless)
			.linkTo(Destination.<Integer>ofBatches((rows) -> release.await()))
			.buffer(100, 1 << 20)
			.submit();
		eventually().during(Duration.ofMillis(300)).until(() -> taken.get() >= 100 && taken.get() < 2000);
		release.countDown();
		Thread.currentThread().interrupt();
		assertThatExceptionOfType(RunCancelledException.class).isThrownBy(run::await);
		assertThat(Thread.interrupted()).isTrue();
	}

	@Test
	void rowsAreWrittenWhileTheirIterableBlocks() {
		Iterable<Integer> blocking = () -> Stream.of(1, 2, 3)
			.peek((n) -> Waits.blockOn(new CountDownLatch(n / 3)))
			.iterator();
		try (Run run = MemorySource.<Integer>of(blocking).linkTo(this.out).start()) {
			eventually().until(() -> run.status().result().written() == 2);
		}
		assertThat(this.out.rows()).containsExactly(1, 2);
	}

	@Test
	void aSinkGetsFullBatchesAndTheRestAtTheEnd() {
		List<Integer> sizes = new ArrayList<>();
		MemorySource.of(numbers(2500))
			.linkTo(Destination.<Integer>ofBatches(1000, Duration.ofHours(1), (rows) -> sizes.add(rows.size())))
			.execute();
		assertThat(sizes).containsExactly(1000, 1000, 500);
	}

	@Test
	void aSinkGetsAPartBatchWhenItsTimeIsUp() {
		CountDownLatch delivered = new CountDownLatch(1);
		RunResult result = MemorySource.of(numbers(2)).map((n) -> {
			if (n == 1) {
				Waits.blockOn(delivered);
			}
			return n;
		})
			.linkTo(Destination.<Integer>ofBatches(1000, Duration.ofMillis(20), (rows) -> delivered.countDown()))
			.execute();
		assertThat(result.written()).isEqualTo(2);
	}

	@Test
	void aSinksOutageIsRetriedWithTheWholeBatch() {
		List<Integer> sizes = new ArrayList<>();
		RunResult result = MemorySource.of(numbers(10)).linkTo(Destination.<Integer>ofBatches((rows) -> {
			sizes.add(rows.size());
			if (sizes.size() < 3) {
				throw (sizes.size() == 1) ? new SQLException("gone", "08006")
						: new IOException("No space left on device");
			}
		})).onError(ErrorPolicy.skip()).execute();
		assertThat(sizes).containsExactly(10, 10, 10);
		assertThat(result.skipped()).isZero();
	}

	@Test
	void retriesAreBounded() {
		AtomicInteger calls = new AtomicInteger();
		MemorySource.of(numbers(1))
			.map((n) -> calls.incrementAndGet() / n)
			.linkTo(this.out)
			.onError(ErrorPolicy.skip().retry(2, Duration.ofMillis(1)))
			.execute();
		assertThat(calls).hasValue(3);
	}

	@Test
	void aSourceThatThrowsFailsTheRunAndClosingAFailedStreamSaysSo() {
		Iterable<Integer> broken = () -> Stream.of(0).map((n) -> 1 / n).iterator();
		Run run = MemorySource.<Integer>of(broken).linkTo(this.out).start();
		eventually().until(() -> run.status().state() == RunStatus.State.FAILED);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(run::close)
			.withCauseInstanceOf(ArithmeticException.class);
	}

	@Test
	void readingWaitsForASinkThatIsBehindAndItsBatchesStayFull() {
		AtomicInteger read = new AtomicInteger();
		AtomicInteger written = new AtomicInteger();
		List<Integer> waiting = new ArrayList<>();
		Set<Integer> sizes = new HashSet<>();
		MemorySource.of(Row.range(0, 60_000)).map((row) -> {
			read.incrementAndGet();
			return row;
		}).linkTo(Destination.ofBatches(1500, Duration.ofMinutes(1), (rows) -> {
			Waits.work(10);
			sizes.add(rows.size());
			waiting.add(read.get() - written.addAndGet(rows.size()));
		})).buffer(100_000, 1L << 30).execute();
		assertThat(sizes).containsExactly(1500);
		assertThat(waiting).hasSize(40).allMatch((rows) -> rows < 16_000);
	}

	@Test
	void aRunLeavesNoThreadBehind() {
		MemorySource.of(numbers(10)).linkTo(Destination.ofBatches((rows) -> {
		})).workers(3).named("tidy").listener(new RunListener() {
		}).execute();
		eventually().until(() -> Threads.names().noneMatch((name) -> name.startsWith("sluice-tidy")));
	}

}
