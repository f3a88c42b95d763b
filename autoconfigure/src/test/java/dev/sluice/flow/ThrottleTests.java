package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

@Execution(ExecutionMode.CONCURRENT)
class ThrottleTests {

	private static ScriptedSource numbers(int size) {
		return new ScriptedSource(new VirtualClock(), size, 2, 5);
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 2, 7, 100, 5000 })
	void noPeriodHoldsMoreThanItsNumberWhateverThePauses(int records) {
		Random random = new Random(records);
		Throttle<Integer> throttle = new Throttle<>(records, Duration.ofSeconds(1));
		List<Long> passes = new ArrayList<>();
		for (long now = Long.MAX_VALUE - 5_000_000_000L; passes.size() < 30_000;) {
			long wait = throttle.tryPass(now);
			if (wait == 0) {
				passes.add(now);
			}
			now += (random.nextInt(3 * records) == 0) ? random.nextInt(2_000_000_000) : random.nextLong(wait + 1) + 1;
		}
		assertThat(IntStream.range(records, passes.size())
			.mapToLong((i) -> passes.get(i) - passes.get(i - records))
			.min()
			.orElseThrow()).isBetween(1_000_000_000L, 1_020_000_000L);
	}

	@Test
	void theRateIsSharedByWorkersAndByRuns() {
		ScriptedSource source = numbers(0);
		Network network = source.throttle(50, Duration.ofMillis(250)).linkTo(Destination.discard()).workers(8);
		long start = System.nanoTime();
		for (int run = 1; run <= 101; run += 20) {
			source.size = run;
			network.execute();
		}
		assertThat(source.committedRecords()).isEqualTo(101);
		assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(Duration.ofMillis(500).toNanos());
	}

	@ParameterizedTest
	@CsvSource({ "1,false", "1,true", "4,false", "4,true" })
	void stopsAndRebalancesLoseAndDoubleNothing(int workers, boolean transactional) {
		ScriptedSource source = numbers(200);
		ScriptedDestination out = new ScriptedDestination(transactional);
		AtomicInteger rebalances = new AtomicInteger();
		source.script = () -> rebalances.compareAndSet(0, (out.rows().size() > 100) ? 1 : 0) && rebalances.get() == 1
				? ScriptedSource.Event.REBALANCE : ScriptedSource.Event.NONE;
		Network network = source.throttle(100, Duration.ofSeconds(1))
			.linkTo(out)
			.workers(workers)
			.commitInterval(Duration.ofMillis(100));
		try (Run run = network.start()) {
			eventually().until(() -> !out.rows().isEmpty() || run.status().state().hasEnded());
		}
		network.execute();
		assertThat(out.rows()).containsExactlyInAnyOrderElementsOf(IntStream.range(0, 200).boxed().toList());
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 4 })
	void aRecordWhoseRowsTakeHoursLeavesNoTransactionOpen(int workers) {
		ScriptedSource source = new ScriptedSource(new VirtualClock(), 5, 1, 0);
		ScriptedDestination out = new ScriptedDestination(true);
		List<Integer> calls = new CopyOnWriteArrayList<>();
		Network network = source.flatMap((n) -> {
			calls.add(n);
			return Collections.nCopies((n == 0) ? 1 : 5, n);
		}).throttle(1, Duration.ofHours(1)).linkTo(out).workers(workers).shutdownTimeout(Duration.ofDays(1));
		try (Run run = network.start()) {
			eventually().until(() -> (!out.rows().isEmpty() && calls.size() == 2) || run.status().state().hasEnded());
		}
		assertThat(out.rows()).containsExactly(0);
		assertThat(calls).containsExactly(0, 1);
		assertThat(source.committedRecords()).isOne();
	}

	@Test
	void recordsThatNeverReachItAreNotSlowed() {
		ScriptedDestination out = new ScriptedDestination(false);
		numbers(50_000).filter((n) -> n == 777).throttle(1, Duration.ofDays(1)).linkTo(out).workers(4).execute();
		assertThat(out.rows()).containsExactly(777);
	}

	@Test
	void aRateThatCannotBeMeantIsRefused() {
		assertThatIllegalArgumentException().isThrownBy(() -> numbers(1).throttle(0, Duration.ofSeconds(1)))
			.withMessageContaining("records");
		assertThatIllegalArgumentException().isThrownBy(() -> numbers(1).throttle(1, Duration.ZERO))
			.withMessageContaining("period");
		assertThatIllegalArgumentException()
			.isThrownBy(() -> numbers(1).throttle(1, Duration.ofSeconds(Long.MAX_VALUE)))
			.withMessageContaining("period");
	}

}
