package dev.sluice.flow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.HttpServerErrorException;

import dev.sluice.testing.Waits;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

/**
 * Whether a failure is a bad record or an outage.
 */
@Execution(ExecutionMode.CONCURRENT)
class BlameTests {

	private final VirtualClock clock = new VirtualClock();

	private final MemoryDestination<Integer> out = new MemoryDestination<>();

	private final MemoryDestination<DeadLetter> letters = new MemoryDestination<>();

	private final ErrorPolicy deadLetter = ErrorPolicy.deadLetter(this.letters);

	private ScriptedSource numbers(int size) {
		return new ScriptedSource(this.clock, size, 1, 0);
	}

	private static Function<Integer, Integer> failing(IntPredicate which, Throwable failure) {
		return (n) -> which.test(n) ? BlameTests.<RuntimeException>sneak(failure) : n;
	}

	@SuppressWarnings("unchecked")
	private static <X extends Throwable> Integer sneak(Throwable failure) throws X {
		throw (X) failure;
	}

	/** Gives a network in which a function is called at one kind of place. */
	private Network through(Place place, Flow<Integer> rows, Function<Integer, Integer> function) {
		return switch (place) {
			case MAP -> rows.map(function).linkTo(this.out);
			case WORKERS -> rows.map(function).linkTo(this.out).workers(4);
			case ASYNC ->
				rows.mapAsync((n) -> CompletableFuture.completedFuture(n).thenApplyAsync(function)).linkTo(this.out);
			case SINK -> rows.linkTo(Destination.<Integer>ofBatches(
					(batch) -> batch.stream().map(function).toList().forEach((n) -> this.out.add(Message.of(n)))));
		};
	}

	private OutageException outageOf(Network network) {
		OutageException outage = catchThrowableOfType(OutageException.class, () -> this.clock.execute(network));
		assertThat(outage).isNotNull();
		assertThat(outage.result().orElseThrow()).extracting(RunResult::skipped, RunResult::deadLettered)
			.containsExactly(0L, 0L);
		assertThat(this.letters.rows()).isEmpty();
		return outage;
	}

	private List<Long> letterOffsets() {
		return this.letters.rows().stream().map((letter) -> letter.origin().offset()).toList();
	}

	@ParameterizedTest
	@EnumSource
	void twentyFailuresInARowAreAnOutageAndNoneOfThemIsCommitted(Place place) {
		ScriptedSource source = numbers(60);
		assertThat(outageOf(through(place, source, failing((n) -> n >= 10, new Unheard())).onError(this.deadLetter)))
			.hasMessageContainingAll("offset 10", "maxBadInARow")
			.hasRootCauseInstanceOf(Unheard.class);
		assertThat(source.committedRecords()).isEqualTo(10);
		assertThat(this.clock.elapsed()).isGreaterThanOrEqualTo(Duration.ofSeconds(30));
	}

	@ParameterizedTest
	@EnumSource
	void nineteenFailuresInARowAreBadRecordsAlsoAtTheEnd(Place place) {
		RunResult result = this.clock
			.execute(through(place, numbers(40), failing((n) -> n % 20 != 0, new Unheard())).onError(this.deadLetter));
		assertThat(result.deadLettered()).isEqualTo(38);
		assertThat(this.out.rows()).containsExactly(0, 20);
		assertThat(letterOffsets()).isSorted();
	}

	@Test
	void theUsersOwnVerdictsAndAHigherBoundLetEveryRecordBeBad() {
		Map<ErrorPolicy, Throwable> cases = Map.of(ErrorPolicy.skip().maxBadInARow(1000), new Unheard(),
				ErrorPolicy.skip(), new InvalidRowException("no"),
				ErrorPolicy.skip().blame((thrown) -> (thrown instanceof ConnectException) ? Blame.RECORD : null),
				new UncheckedIOException(new ConnectException()));
		cases.forEach(
				(policy, failure) -> Stream.of(Place.values())
					.forEach((place) -> assertThat(this.clock
						.execute(through(place, numbers(50), failing((n) -> true, failure)).onError(policy))
						.skipped()).isEqualTo(50)));
	}

	@Test
	void undecodableRecordsDoNotCount(@TempDir Path folder) throws IOException {
		Path file = Files.writeString(folder.resolve("bad.jsonl"), "{\"n\":\n".repeat(50));
		assertThat(
				JsonLinesSource.of(file).linkTo(Destination.discard()).onError(ErrorPolicy.skip()).execute().skipped())
			.isEqualTo(50);
	}

	@ParameterizedTest
	@EnumSource
	void aDeclaredOutageOrFailureOfTheRunIsNeverOverruled(Place place) {
		Network network = through(place, numbers(5), failing((n) -> n == 1, new Unheard()));
		outageOf(network.onError(this.deadLetter.blame((thrown) -> Blame.OUTAGE)));
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(() -> this.clock.execute(network.onError(this.deadLetter.blame((thrown) -> Blame.RUN))))
			.withMessageContaining("no record is at fault");
		outageOf(through(place, numbers(5), failing((n) -> n == 1, new OutageException("down")))
			.onError(this.deadLetter));
	}

	static Stream<Throwable> passingFailures() {
		return Stream.of(new SQLException("read-only", "25006"), new SQLException("locked", "55P03"),
				new HttpServerErrorException(HttpStatus.INTERNAL_SERVER_ERROR),
				new HttpServerErrorException(HttpStatus.INSUFFICIENT_STORAGE),
				new HttpClientErrorException(HttpStatus.TOO_MANY_REQUESTS), new CallNotPermittedException(),
				new IOException());
	}

	@ParameterizedTest
	@MethodSource("passingFailures")
	void whatLooksLikeAnOutageIsOneEvenForASingleRecord(Throwable failure) {
		Stream.of(Place.values())
			.forEach((place) -> outageOf(
					through(place, numbers(1), failing((n) -> true, failure)).onError(this.deadLetter)));
	}

	@ParameterizedTest
	@EnumSource
	void recordsThatDoNotReachTheFailingPlaceAreNoEvidence(Place place) {
		ScriptedSource source = numbers(100);
		outageOf(through(place, source.filter((n) -> n % 2 == 0), failing((n) -> true, new Unheard()))
			.onError(this.deadLetter));
		assertThat(source.committedRecords()).isZero();
	}

	@Test
	void aDestinationThatWorksIsNoEvidenceForAnother() {
		outageOf(numbers(100).linkTo(new MemoryDestination<>()).linkTo(Destination.ofBatches((rows) -> {
			throw new Unheard();
		})).onError(this.deadLetter));
	}

	@Test
	void neitherASmallTransactionNorASmallBufferNorALimitHidesAnOutage() {
		ScriptedDestination table = new ScriptedDestination(true);
		table.batchSize = 3;
		table.refuses = (n) -> true;
		ScriptedSource source = numbers(100);
		outageOf(source.linkTo(table).onError(this.deadLetter));
		Network network = source.map(failing((n) -> true, new Unheard())).linkTo(this.out).onError(this.deadLetter);
		outageOf(network.buffer(1));
		source.limit = 5;
		outageOf(network);
		assertThat(source.committedRecords()).isZero();
	}

	@Test
	void runsOfOneRecordEachCountTheirFailuresTogether() {
		ScriptedSource source = numbers(100);
		source.limit = 1;
		Network network = source.map(failing((n) -> true, new Unheard())).linkTo(this.out).onError(ErrorPolicy.skip());
		IntStream.range(0, 19).forEach((run) -> this.clock.execute(network));
		outageOf(network);
		assertThat(source.committedRecords()).isEqualTo(19);
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 15, 50 })
	void aServiceThatNeverAnswersCostsNoKeylessRecord(int size) {
		outageOf(numbers(size).<Integer>mapAsync((n) -> new CompletableFuture<>(), 10, Duration.ofMillis(5))
			.linkTo(this.out)
			.onError(this.deadLetter));
	}

	static Stream<Arguments> recordsThatAlwaysFail() {
		return Stream.of(Place.values())
			.flatMap((place) -> Stream
				.of(new SocketTimeoutException(), new IOException(), new HttpClientErrorException(HttpStatus.FORBIDDEN),
						new HttpServerErrorException(HttpStatus.BAD_GATEWAY), new NoClassDefFoundError())
				.map((failure) -> Arguments.of(place, failure)));
	}

	@ParameterizedTest
	@MethodSource("recordsThatAlwaysFail")
	void aRecordThatKeepsFailingWhileOthersPassIsBadWhateverItThrows(Place place, Throwable failure) {
		for (int keys : List.of(0, 5)) {
			this.out.clear();
			this.letters.clear();
			ScriptedSource source = new ScriptedSource(this.clock, 5, 1, keys);
			AtomicBoolean tried = new AtomicBoolean();
			if (place == Place.WORKERS) {
				// Records that pass before this one's try are no evidence against it.
				AtomicInteger first = new AtomicInteger(2);
				source.pollSize = () -> tried.get() ? 3 : first.getAndSet(0);
			}
			Function<Integer, Integer> step = failing((n) -> n == 1, failure).compose((n) -> {
				tried.compareAndSet(false, n == 1);
				return n;
			});
			this.clock.execute(through(place, source, step).onError(this.deadLetter));
			assertThat((keys == 0) ? this.out.rows() : this.out.rows().stream().sorted().toList()).containsExactly(0, 2,
					3, 4);
			assertThat(letterOffsets()).containsExactly(1L);
			assertThat(source.committedRecords()).isEqualTo(5);
		}
	}

	@Test
	void manySlowFailuresAmongQuickSuccessesAreNotInARow() {
		CompletableFuture<Integer> late = new CompletableFuture<>();
		Run run = this.clock.start(new ScriptedSource(this.clock, 1000, 1, 1000)
			.mapAsync((n) -> (n % 20 == 0) ? late : CompletableFuture.completedFuture(n))
			.linkTo(this.out)
			.onError(ErrorPolicy.skip()), Plan.Mode.RUN);
		eventually().until(() -> this.out.rows().size() == 950);
		late.completeExceptionally(new Unheard());
		assertThat(run.await().skipped()).isEqualTo(50);
	}

	@ParameterizedTest
	@EnumSource
	void aWrongLoginForEveryRecordFailsTheRunAtOnce(Place place) {
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> this.clock.execute(
				through(place, numbers(50), failing((n) -> true, new HttpClientErrorException(HttpStatus.UNAUTHORIZED)))
					.onError(this.deadLetter)))
			.withMessageContaining("no record is at fault");
		assertThat(this.letters.rows()).isEmpty();
		assertThat(this.clock.elapsed()).isZero();
	}

	static Stream<Arguments> outages() {
		return Stream.of(Place.values())
			.flatMap((place) -> Stream.of(Arguments.of(place, new ConnectException(), ErrorPolicy.fail()),
					Arguments.of(place, new ConnectException(), ErrorPolicy.skip()),
					Arguments.of(place, new Unheard(), ErrorPolicy.skip())));
	}

	@ParameterizedTest
	@MethodSource("outages")
	void aStreamReportsAnOutageWaitsItOutAndGoesOnInOrder(Place place, Throwable failure, ErrorPolicy policy) {
		AtomicBoolean down = new AtomicBoolean(true);
		ScriptedSource source = numbers(100);
		try (Run run = this.clock.start(
				through(place, source, failing((n) -> n >= 10 && down.get(), failure)).onError(policy),
				Plan.Mode.STREAM)) {
			eventually().until(
					() -> run.status().failure() instanceof OutageException && this.clock.elapsed().toMinutes() >= 5);
			assertThat(run.status().state()).isEqualTo(RunStatus.State.RUNNING);
			assertThat(source.committedRecords()).isLessThanOrEqualTo(10);
			down.set(false);
			eventually().until(() -> source.committedRecords() == 100 && run.status().failure() == null);
			assertThat(run.status().result().skipped()).isZero();
		}
		assertThat(withoutEarlierCopies(this.out.rows())).isEqualTo(NetworkTests.numbers(100));
	}

	// A sink whose outage ends in mid-search gets the row that showed it again, in its
	// turn.
	private static List<Integer> withoutEarlierCopies(List<Integer> rows) {
		return IntStream.range(0, rows.size())
			.filter((i) -> rows.lastIndexOf(rows.get(i)) == i)
			.mapToObj(rows::get)
			.toList();
	}

	@ParameterizedTest
	@EnumSource
	void anOutageThatEndsWhileOthersAreTriedCostsNoRecordAndKeepsTheOrder(Place place) {
		AtomicBoolean down = new AtomicBoolean(true);
		// The service comes back just as a later record is tried.
		Function<Integer, Integer> service = failing((n) -> n >= 1 && down.compareAndSet(true, n != 2) && n != 2,
				new ConnectException());
		assertThat(this.clock.execute(through(place, numbers(5), service).onError(ErrorPolicy.skip())).skipped())
			.isZero();
		assertThat(withoutEarlierCopies(this.out.rows())).containsExactly(0, 1, 2, 3, 4);
	}

	@ParameterizedTest
	@EnumSource(names = { "MAP", "WORKERS", "ASYNC" })
	void theCallThatAnOutageCutsOffIsNotBadWhateverItThrows(Place place) {
		AtomicBoolean down = new AtomicBoolean();
		Function<Integer, Integer> call = (n) -> {
			if (n == 3 && !down.getAndSet(true)) {
				return sneak(new Unheard());
			}
			return (down.get() && this.clock.elapsed().toSeconds() < 10) ? sneak(new ConnectException()) : n;
		};
		this.clock.execute(through(place, new ScriptedSource(this.clock, 6, 1, 1), call).onError(this.deadLetter));
		assertThat(this.out.rows()).containsExactly(0, 1, 2, 3, 4, 5);
	}

	@Test
	void aSuccessIsNoEvidenceAgainstACallThatBeganAfterIt() {
		List<CompletableFuture<Integer>> first = List.of(new CompletableFuture<>(), new CompletableFuture<>());
		Throwable forbidden = new HttpClientErrorException(HttpStatus.FORBIDDEN);
		AtomicInteger calls = new AtomicInteger();
		this.clock.execute(new ScriptedSource(this.clock, 3, 1, 3).mapAsync((n) -> {
			if (calls.incrementAndGet() <= first.size()) {
				return first.get(n);
			}
			first.get(0).completeExceptionally(forbidden);
			first.get(1).complete(1);
			if (n == 0) {
				return CompletableFuture.failedFuture(forbidden);
			}
			return (n == 2 && this.clock.elapsed().toSeconds() < 10)
					? CompletableFuture.failedFuture(new ConnectException()) : CompletableFuture.completedFuture(n);
		}).linkTo(this.out).onError(this.deadLetter));
		assertThat(this.out.rows()).containsExactlyInAnyOrder(1, 2);
		assertThat(letterOffsets()).containsExactly(0L);
	}

	@Test
	void aTombstoneNeverOvertakesTheRowThatWaitsForItsVerdict() {
		AtomicBoolean down = new AtomicBoolean(true);
		MemoryDestination<Integer> topic = MemoryDestination.withTombstones();
		Run run = this.clock.start(MemorySource.ofMessages(List.of(Message.of(1).withKey("k"), Message.tombstone("k")))
			.map(failing((n) -> down.get(), new ConnectException()))
			.linkTo(topic)
			.onError(ErrorPolicy.skip()), Plan.Mode.STREAM);
		eventually().until(() -> run.status().failure() != null);
		down.set(false);
		run.await();
		assertThat(topic.messages()).extracting(Message::isTombstone).containsExactly(false, true);
	}

	@Test
	void aStreamsLastRecordIsJudgedAfterAWaitOrWhenTheNextArrives() {
		ScriptedSource source = numbers(1);
		Function<Integer, Integer> step = failing((n) -> n == 0, new Unheard())
			.andThen(failing((n) -> n == 1, new SocketTimeoutException()));
		try (Run run = this.clock.start(source.map(step).linkTo(this.out).onError(this.deadLetter), Plan.Mode.STREAM)) {
			eventually().until(() -> source.committedRecords() == 1);
			source.size = 2;
			eventually().until(() -> run.status().failure() != null);
			assertThat(letterOffsets()).containsExactly(0L);
			source.size = 3;
			eventually().until(() -> source.committedRecords() == 3 && run.status().failure() == null);
		}
		assertThat(letterOffsets()).containsExactly(0L, 1L);
		assertThat(this.out.rows()).containsExactly(2);
	}

	@Test
	void steadyTrafficThatNeverReachesTheFailingStepDoesNotPutOffTheVerdict() {
		ScriptedSource source = numbers(Integer.MAX_VALUE);
		source.pollSize = () -> {
			Waits.work(1);
			this.clock.advance(Duration.ofMillis(50));
			return 1;
		};
		Network network = source.when((n) -> n == 0)
			.map(failing((n) -> true, new Unheard()))
			.linkTo(this.out)
			.and(source.otherwise().linkTo(this.out));
		try (Run run = this.clock.start(network.buffer(Integer.MAX_VALUE).onError(this.deadLetter), Plan.Mode.STREAM)) {
			eventually().until(() -> source.committedRecords() > 1);
			assertThat(run.status().failure()).isNull();
		}
		assertThat(letterOffsets()).containsExactly(0L);
		assertThat(this.out.rows()).startsWith(1).isSorted();
	}

	@Test
	void aStreamCommitsItsTransactionBeforeItWaitsOutAnOutage() {
		ScriptedDestination table = new ScriptedDestination(true);
		try (Run run = this.clock.start(numbers(50).map(failing((n) -> n >= 10, new ConnectException())).linkTo(table),
				Plan.Mode.STREAM)) {
			eventually().until(() -> run.status().failure() != null && table.rows().size() == 10);
		}
		assertThat(table.rows()).isEqualTo(NetworkTests.numbers(10));
	}

	@ParameterizedTest
	@EnumSource(names = { "WORKERS", "ASYNC" })
	void aRetrysWaitHoldsUpOnlyItsOwnKey(Place place) {
		Source<Integer> source = MemorySource
			.ofMessages(IntStream.range(0, 2000).mapToObj((n) -> Message.of(n).withKey("k" + n % 1000)).toList());
		try (Run run = through(place, source, failing((n) -> n < 1000 && n % 50 == 0, new Unheard()))
			.onError(ErrorPolicy.fail().retry(3, Duration.ofHours(1)))
			.start()) {
			eventually().until(() -> this.out.rows().size() == 1960);
			assertThat(this.out.rows()).noneMatch((n) -> n % 50 == 0);
			assertThat(run.status().state()).isEqualTo(RunStatus.State.RUNNING);
		}
	}

	enum Place {

		MAP, WORKERS, ASYNC, SINK

	}

	/** An exception that Sluice has never heard of. */
	static final class Unheard extends RuntimeException {

	}

	/** Resilience4j's exception for an open circuit breaker has this name. */
	static final class CallNotPermittedException extends RuntimeException {

	}

}
