package dev.sluice.flow;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.flow.spi.Partition;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Drives the engine through seeded random schedules of polls, failures, rebalances and
 * stops, and checks every guarantee at the end. {@code sluice.schedules} sets how many.
 */
@Execution(ExecutionMode.CONCURRENT)
class ScheduleTests {

	private static final int RECORDS = 400;

	static LongStream seeds() {
		return LongStream.range(Long.getLong("sluice.seed", 0),
				Long.getLong("sluice.seed", 0) + Integer.getInteger("sluice.schedules", 60));
	}

	@ParameterizedTest
	@MethodSource("seeds")
	void nothingIsLostDoubledReorderedOrWronglyBlamed(long seed) {
		Schedule schedule = new Schedule(new Random(seed));
		schedule.runToTheEnd();
		List<Integer> rows = schedule.out.rows();
		List<Integer> good = IntStream.range(0, RECORDS)
			.filter((n) -> !schedule.poison.containsKey(n) && !isFiltered(n))
			.boxed()
			.toList();
		assertThat(schedule.source.breaches).isEmpty();
		assertThat(new TreeSet<>(schedule.letters())).isEqualTo(schedule.poison.keySet());
		assertThat(new TreeSet<>(rows)).containsExactlyElementsOf(good);
		if (schedule.transactional) {
			assertThat(rows).doesNotHaveDuplicates();
		}
		// After a restart a key goes back, but no row comes before one that precedes it.
		assertThat(rows.stream().distinct().collect(Collectors.groupingBy(schedule.source::keyOf)).values())
			.allSatisfy((key) -> assertThat(key).isSorted());
	}

	private static boolean isFiltered(int number) {
		return number % 5 == 4;
	}

	private enum Poison {

		UNKNOWN, TIMEOUT, REFUSED_LOGIN, INVALID, REFUSED_ROW, REFUSED_COMMIT

	}

	private static final class Schedule {

		private final Random random;

		private final VirtualClock clock = new VirtualClock();

		private final ScriptedSource source;

		private final boolean transactional;

		private final ScriptedDestination out;

		private final MemoryDestination<DeadLetter> deadLetters = new MemoryDestination<>();

		private final Map<Integer, Poison> poison = new TreeMap<>();

		private final Set<Integer> busyKeys = ConcurrentHashMap.newKeySet();

		private final AtomicInteger calls = new AtomicInteger();

		private final AtomicInteger faultsLeft = new AtomicInteger(12);

		private final int outageStart;

		private final Duration outageLength;

		private final AtomicLong outageSince = new AtomicLong(-1);

		private final Network network;

		private volatile boolean stopWanted;

		Schedule(Random random) {
			this.random = random;
			this.source = new ScriptedSource(this.clock, RECORDS, 1 + random.nextInt(3), random.nextInt(3) * 7);
			this.transactional = random.nextBoolean();
			this.out = new ScriptedDestination(this.transactional);
			this.out.batchSize = random.nextBoolean() ? Long.MAX_VALUE : 5 + random.nextInt(60);
			this.outageStart = random.nextInt(2 * RECORDS);
			this.outageLength = Duration.ofSeconds(random.nextInt(150));
			// The last records of each partition are good, so there is always evidence.
			random.ints(random.nextInt(7), 0, RECORDS - 10)
				.filter((n) -> !isFiltered(n))
				.forEach((n) -> this.poison.put(n,
						List.of(Poison.values()).get(random.nextInt(this.transactional ? 6 : 5))));
			Flow<Integer> kept = this.source.filter((n) -> !isFiltered(n));
			this.network = withCall(kept).linkTo(this.out)
				.workers(random.nextBoolean() ? 1 : 4)
				.buffer(random.nextBoolean() ? 50_000 : 1 + random.nextInt(100))
				.shutdownTimeout(Duration.ofDays(1))
				.onError(ErrorPolicy.deadLetter(this.deadLetters).retry(random.nextInt(2), Duration.ofMillis(10)));
			this.out.refuses = (n) -> this.poison.get(n) == Poison.REFUSED_ROW;
			this.out.refusesAtCommit = (n) -> this.poison.get(n) == Poison.REFUSED_COMMIT;
			this.out.losesConnection = () -> faultIsDue(300);
			this.source.pollSize = () -> random.nextInt(60);
			this.source.script = this::nextEvent;
			this.source.onCommit = this::checkCommit;
		}

		private Flow<Integer> withCall(Flow<Integer> rows) {
			int size = 1 + this.random.nextInt(40);
			return switch (this.random.nextInt(6)) {
				case 0 -> rows.map(this::call);
				case 1 -> rows.mapAsync(this::callAsync);
				case 2 -> rows.mapBatch(size, (batch) -> batch.stream().map(this::call).toList());
				case 3 -> rows.mapBatch(size, List::copyOf).map(this::call).mapBatch(7, List::copyOf);
				case 4 -> rows.mapBatch(size, List::copyOf).mapAsync(this::callAsync);
				default -> rows.mapAsync(this::callAsync).mapBatch(size, List::copyOf);
			};
		}

		private CompletableFuture<Integer> callAsync(int number) {
			return CompletableFuture.supplyAsync(() -> call(number), ForkJoinPool.commonPool());
		}

		private boolean faultIsDue(int oneIn) {
			return this.random.nextInt(oneIn) == 0 && this.faultsLeft.getAndDecrement() > 0;
		}

		private ScriptedSource.Event nextEvent() {
			if (faultIsDue(30)) {
				this.stopWanted = true;
			}
			return faultIsDue(6) ? List.of(ScriptedSource.Event.values()).get(this.random.nextInt(5))
					: ScriptedSource.Event.NONE;
		}

		private Integer call(int number) {
			if (!this.busyKeys.add(this.source.keyOf(number))) {
				this.source.breaches.add("Two calls at once for the key of " + number);
			}
			try {
				if (this.calls.incrementAndGet() == this.outageStart) {
					this.outageSince.set(this.clock.nanoTime());
				}
				if (this.outageSince.get() >= 0 && !this.clock.hasPassed(this.outageLength, this.outageSince.get())) {
					throw new UncheckedIOException(new ConnectException());
				}
				return switch (this.poison.getOrDefault(number, Poison.REFUSED_ROW)) {
					case UNKNOWN -> throw new IllegalStateException();
					case TIMEOUT -> throw new UncheckedIOException(new SocketTimeoutException());
					case REFUSED_LOGIN -> throw new IllegalStateException(new SQLException("login", "28000"));
					case INVALID -> throw new InvalidRowException("invalid");
					case REFUSED_ROW, REFUSED_COMMIT -> number;
				};
			}
			finally {
				this.busyKeys.remove(this.source.keyOf(number));
			}
		}

		private void checkCommit(Map<Partition, Long> offsets) {
			Set<Integer> done = new HashSet<>(this.out.rows());
			done.addAll(letters());
			offsets.forEach((partition, next) -> LongStream.range(0, next)
				.mapToInt((offset) -> this.source.numberAt(partition, offset))
				.filter((n) -> !isFiltered(n) && !done.contains(n))
				.findFirst()
				.ifPresent((n) -> this.source.breaches.add("The commit is ahead of record " + n)));
		}

		List<Integer> letters() {
			return this.deadLetters.rows()
				.stream()
				.map((letter) -> Integer.valueOf(TestCluster.text(letter.value())))
				.toList();
		}

		void runToTheEnd() {
			for (int runs = 0; this.source.committedRecords() < RECORDS; runs++) {
				assertThat(runs).as("runs").isLessThan(60);
				this.stopWanted = false;
				try (Run run = this.clock.start(this.network,
						this.random.nextBoolean() ? Plan.Mode.RUN : Plan.Mode.STREAM)) {
					eventually().pollInterval(Duration.ofMillis(1))
						.until(() -> this.stopWanted || run.status().state().hasEnded()
								|| this.source.committedRecords() == RECORDS);
				}
				catch (OutageException ex) {
					assertThat(ex.result()).isPresent();
				}
			}
		}

	}

}
