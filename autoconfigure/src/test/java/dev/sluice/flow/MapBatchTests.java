package dev.sluice.flow;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.testing.Waits;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

@Execution(ExecutionMode.CONCURRENT)
class MapBatchTests {

	/** Long enough that only a full batch or the engine's flush starts a call. */
	private static final Duration PATIENT = Duration.ofHours(1);

	private final VirtualClock clock = new VirtualClock();

	private final List<List<Integer>> calls = new CopyOnWriteArrayList<>();

	private final ScriptedDestination out = new ScriptedDestination(false);

	private static List<Integer> range(int from, int to) {
		return IntStream.range(from, to).boxed().toList();
	}

	private ScriptedSource numbers(int size, int keys) {
		return new ScriptedSource(this.clock, size, 1, keys);
	}

	private List<Integer> record(List<Integer> rows) {
		this.calls.add(List.copyOf(rows));
		return rows;
	}

	private Function<List<Integer>, List<Integer>> failingOn(IntPredicate bad) {
		return (rows) -> {
			if (record(rows).stream().anyMatch(bad::test)) {
				throw new IllegalStateException();
			}
			return rows;
		};
	}

	private static void assertInOrderByKey(List<Integer> rows, int keys) {
		assertThat(rows.stream().collect(Collectors.groupingBy((n) -> n % keys)).values())
			.allSatisfy((key) -> assertThat(key).isSorted());
	}

	@ParameterizedTest
	@CsvSource({ "1,0", "1,1", "1,50", "8,0", "8,1" })
	void batchesFillAndKeepTheirOrderEvenIfAllRecordsShareAKey(int workers, int keys) {
		numbers(4100, keys).filter((n) -> n % 2 == 0)
			.mapBatch(500, PATIENT, this::record)
			.linkTo(this.out)
			.workers(workers)
			.execute();
		List<Integer> even = range(0, 4100).stream().filter((n) -> n % 2 == 0).toList();
		assertThat(this.calls).extracting(List::size).containsExactly(500, 500, 500, 500, 50);
		assertThat(this.calls.stream().flatMap(List::stream)).containsExactlyElementsOf(even);
		assertThat(this.out.rows()).isEqualTo(even);
	}

	@Test
	void workersMakeCallsAtOnceButNeverForTheSameKey() {
		CountDownLatch together = new CountDownLatch(3);
		Set<Integer> busy = ConcurrentHashMap.newKeySet();
		numbers(5000, 1000).mapBatch(50, PATIENT, (List<Integer> rows) -> {
			Set<Integer> keys = record(rows).stream().map((n) -> n % 1000).collect(Collectors.toSet());
			keys.forEach((key) -> assertThat(busy.add(key)).isTrue());
			together.countDown();
			Waits.blockOn(together);
			busy.removeAll(keys);
			return rows;
		}).linkTo(this.out).workers(4).execute();
		assertThat(this.calls).hasSizeLessThan(120);
		assertThat(this.out.rows()).containsExactlyInAnyOrderElementsOf(range(0, 5000));
		assertInOrderByKey(this.out.rows(), 1000);
	}

	@Test
	void aStreamsLastRowsDoNotWaitForTheBatchOrACommit() {
		ScriptedSource source = numbers(3, 1);
		try (Run run = source.mapBatch(500, this::record).linkTo(this.out).commitInterval(PATIENT).start()) {
			eventually().until(() -> this.out.rows().size() == 3);
			source.size = 4;
			eventually().until(() -> this.out.rows().size() == 4);
			assertThat(run.status().failure()).isNull();
		}
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 4 })
	void aTransactionOrABufferThatIsSmallerThanTheBatchCutsIt(int workers) {
		ScriptedDestination transactional = new ScriptedDestination(true);
		transactional.batchSize = 120;
		numbers(300, 1).mapBatch(100, PATIENT, this::record).linkTo(transactional).workers(workers).execute();
		assertThat(this.calls).extracting(List::size).containsExactly(100, 20, 100, 20, 60);
		assertThat(transactional.transactionSizes).containsExactly(120, 120, 60);
		numbers(300, 1).mapBatch(100, PATIENT, this::record).linkTo(this.out).workers(workers).buffer(7).execute();
		assertThat(this.out.rows()).isEqualTo(range(0, 300));
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 4 })
	void keysHeadersAndTombstonesKeepTheirPlaceAndNullIsSkipped(int workers) {
		List<Message<String>> seen = new CopyOnWriteArrayList<>();
		List<Message<Integer>> input = List.of(Message.of(1).withKey("a").withHeader("h", "x"), Message.tombstone("a"),
				Message.of(2).withKey("a"), Message.of(3).withKey("a"));
		RunResult result = MemorySource.ofMessages(input)
			.mapBatch(10, PATIENT, (rows) -> record(rows).stream().map((n) -> (n == 2) ? null : "#" + n).toList())
			.<String>through((message, next) -> seen.add(message))
			.linkTo(Destination.discard())
			.workers(workers)
			.execute();
		assertThat(this.calls).containsExactly(List.of(1, 2, 3));
		assertThat(seen)
			.extracting(
					(message) -> message.key() + message.header("h") + (message.isTombstone() ? "-" : message.value()))
			.containsExactly("ax#1", "anull-", "anull#3");
		assertThat(result.skipped()).isOne();
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 4 })
	void itCombinesWithFlatMapBranchesAndOtherBatches(int workers) {
		ScriptedDestination other = new ScriptedDestination(false);
		List<Integer> second = new CopyOnWriteArrayList<>();
		Flow<Integer> rows = numbers(40, 1).flatMap((n) -> range(25 * n, 25 * n + 25))
			.mapBatch(10, PATIENT, this::record)
			.mapAsync(CompletableFuture::completedFuture);
		rows.when((n) -> n % 5 == 0).mapBatch(100, PATIENT, (List<Integer> batch) -> {
			second.add(batch.size());
			return batch;
		}).linkTo(other).and(rows.linkTo(this.out)).workers(workers).execute();
		assertThat(this.calls).hasSize(100);
		assertThat(second).containsExactly(100, 100);
		assertThat(this.out.rows()).isEqualTo(range(0, 1000));
		assertThat(other.rows()).hasSize(200).isSorted();
	}

	@ParameterizedTest
	@CsvSource({ "1,1", "4,1", "4,100" })
	void oneBadRowIsSingledOutWithFewCalls(int workers, int keys) {
		MemoryDestination<DeadLetter> letters = new MemoryDestination<>();
		numbers(1000, keys).mapBatch(500, PATIENT, failingOn((n) -> n == 333))
			.linkTo(this.out)
			.workers(workers)
			.onError(ErrorPolicy.deadLetter(letters))
			.execute();
		assertThat(letters.rows()).extracting((letter) -> letter.origin().offset()).containsExactly(333L);
		assertThat(this.out.rows()).hasSize(999).doesNotHaveDuplicates();
		assertInOrderByKey(this.out.rows(), keys);
		assertThat(this.calls).hasSizeLessThan(40);
	}

	@ParameterizedTest
	@CsvSource({ "1,1", "4,1", "4,101" })
	void manyBadRowsAmongGoodOnesAreNoOutageInAnyStep(int workers, int keys) {
		Function<Integer, Integer> failing = (n) -> (n % 10 == 3) ? Integer.valueOf("x") : n;
		RunResult result = numbers(2000, keys).map(failing)
			.mapBatch(500, PATIENT, failingOn((n) -> n % 10 == 5))
			.map((n) -> failing.apply(n - 4) + 4)
			.linkTo(this.out)
			.workers(workers)
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(result.skipped()).isEqualTo(600);
		assertThat(this.out.rows()).hasSize(1400).noneMatch((n) -> Set.of(3, 5, 7).contains(n % 10));
	}

	@Test
	void badRecordsBeforeTheStepAreNoOutageIfTheLastRecordIsOneOfThem() {
		Network network = numbers(200, 1).map((n) -> (n % 10 == 9) ? Integer.valueOf("x") : n)
			.mapBatch(500, PATIENT, this::record)
			.linkTo(this.out)
			.workers(4)
			.onError(ErrorPolicy.skip());
		assertThat(this.clock.execute(network).skipped()).isEqualTo(20);
		assertThat(this.out.rows()).hasSize(180).noneMatch((n) -> n % 10 == 9);
	}

	@ParameterizedTest
	@CsvSource({ "1,50", "4,20", "4,50" })
	void anOutageBeforeTheStepThatEndsWhileTheBatchFillsBlamesNoRecord(int workers, int length) {
		AtomicInteger failures = new AtomicInteger();
		Network network = numbers(450, 1)
			.map((n) -> (n >= 50 && failures.incrementAndGet() <= length) ? Integer.valueOf("x") : n)
			.mapBatch(500, PATIENT, this::record)
			.linkTo(this.out)
			.workers(workers)
			.onError(ErrorPolicy.skip());
		assertThat(this.clock.execute(network).skipped()).isZero();
		assertThat(this.out.rows()).isEqualTo(range(0, 450));
	}

	@ParameterizedTest
	@CsvSource({ "1", "4" })
	void twentyFailuresInARowBeforeTheStepAreAnOutageEvenIfLaterRecordsPass(int workers) {
		ScriptedSource source = numbers(450, 1);
		Network network = source.map((n) -> (n >= 50 && n < 70) ? Integer.valueOf("x") : n)
			.mapBatch(500, PATIENT, this::record)
			.linkTo(this.out)
			.workers(workers)
			.onError(ErrorPolicy.skip());
		assertThatExceptionOfType(OutageException.class).isThrownBy(() -> this.clock.execute(network))
			.withMessageContainingAll("offset 50", "20 records in a row");
		assertThat(source.committedRecords()).isEqualTo(50);
	}

	@ParameterizedTest
	@CsvSource({ "true", "false" })
	void badRecordsAmongCallsBeforeTheStepAreNoOutageWhicheverEndFirst(boolean failuresFirst) {
		CompletableFuture<Integer> late = new CompletableFuture<>();
		AtomicInteger begun = new AtomicInteger();
		Function<Integer, Integer> answer = (n) -> (n % 10 == 3) ? Integer.valueOf("x") : n;
		Network network = numbers(500, 500).mapAsync((n) -> {
			begun.incrementAndGet();
			return (((n % 10 == 3) == failuresFirst) ? CompletableFuture.completedFuture(0) : late)
				.thenApply((ignored) -> answer.apply(n));
		}).mapBatch(500, PATIENT, this::record).linkTo(this.out).onError(ErrorPolicy.skip());
		Run run = this.clock.start(network, Plan.Mode.RUN);
		eventually().until(() -> begun.get() >= 190);
		late.complete(0);
		assertThat(run.await().skipped()).isEqualTo(50);
		assertThat(this.out.rows()).hasSize(450);
	}

	@Test
	void aKeyWhoseRecordsAreAllBadIsNoOutage() {
		RunResult result = numbers(2000, 10).mapBatch(500, PATIENT, failingOn((n) -> n % 10 == 5))
			.linkTo(this.out)
			.workers(4)
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(result.skipped()).isEqualTo(200);
	}

	@Test
	void badRecordsBeforeTheStepDoNotCutItsBatches() {
		numbers(1000, 1).map((n) -> (n % 2 == 0) ? n : Integer.valueOf("x"))
			.mapBatch(250, PATIENT, this::record)
			.linkTo(this.out)
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(this.calls).extracting(List::size).containsExactly(250, 250);
	}

	@Test
	void underFailTheErrorNamesTheBadRecordAndAllBeforeItIsCommitted() {
		ScriptedSource source = numbers(1000, 1);
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(source.mapBatch(500, PATIENT, failingOn((n) -> n == 333)).linkTo(this.out)::execute)
			.withMessageContaining("offset 333");
		assertThat(this.out.rows()).isEqualTo(range(0, 333));
		assertThat(source.committedRecords()).isEqualTo(333);
	}

	@ParameterizedTest
	@CsvSource({ "1,true", "1,false", "4,true", "4,false" })
	void anOutageBlamesNoRecordWhateverItThrows(int workers, boolean recognized) {
		AtomicInteger failures = new AtomicInteger();
		Consumer<List<Integer>> service = (rows) -> {
			if (this.out.rows().size() >= 200 && failures.incrementAndGet() < 150) {
				throw recognized ? new UncheckedIOException(new ConnectException()) : new IllegalStateException();
			}
		};
		ScriptedSource source = numbers(5000, 100);
		Network network = source.mapBatch(100, (List<Integer> rows) -> {
			service.accept(rows);
			return rows;
		}).linkTo(this.out).workers(workers).buffer(300).onError(ErrorPolicy.skip());
		try (Run run = this.clock.start(network, Plan.Mode.STREAM)) {
			eventually().until(() -> source.committedRecords() == 5000 || run.status().state().hasEnded());
		}
		assertThat(failures).hasValueGreaterThan(150);
		assertThat(this.out.rows()).containsExactlyInAnyOrderElementsOf(range(0, 5000));
		assertInOrderByKey(this.out.rows(), 100);
	}

	@Test
	void aStopDoesNotWaitForTheRestOfABatchBehindSlowSteps() {
		ScriptedSource source = numbers(5000, 1);
		Network network = source.mapBatch(5000, PATIENT, this::record).map((n) -> {
			Waits.work(20);
			return n;
		}).linkTo(this.out).shutdownTimeout(Duration.ofSeconds(10));
		try (Run run = network.start()) {
			eventually().until(() -> !this.out.rows().isEmpty() || run.status().state().hasEnded());
		}
		assertThat(this.out.rows()).hasSizeLessThan(5000).isEqualTo(range(0, (int) source.committedRecords()));
	}

	@Test
	void aRowThatHasPassedAThrottleDoesNotWaitForTheNext() {
		Network network = numbers(5, 1).throttle(1, Duration.ofHours(1)).mapBatch(5, this::record).linkTo(this.out);
		try (Run run = network.start()) {
			eventually().until(() -> !this.out.rows().isEmpty() || run.status().state().hasEnded());
		}
		assertThat(this.out.rows()).containsExactly(0);
	}

	@Test
	void aListOfAnotherLengthFailsTheRunAndSkipsNothing() {
		ScriptedSource source = numbers(10, 1);
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(source.mapBatch(5, PATIENT, (List<Integer> rows) -> rows.subList(1, rows.size()))
				.linkTo(this.out)
				.onError(ErrorPolicy.skip())::execute)
			.withMessageContaining("returned 4 results for 5 rows");
		assertThat(source.committedRecords()).isZero();
		assertThatIllegalArgumentException().isThrownBy(() -> source.mapBatch(0, this::record))
			.withMessageContaining("size");
	}

}
