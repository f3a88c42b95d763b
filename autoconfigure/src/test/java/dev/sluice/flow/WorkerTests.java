package dev.sluice.flow;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.sluice.testing.Waits;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

class WorkerTests {

	private final MemoryDestination<Integer> out = new MemoryDestination<>();

	private static Source<Integer> keyed(int count, int keys) {
		return MemorySource
			.ofMessages(IntStream.range(0, count).mapToObj((n) -> Message.of(n).withKey("k" + n % keys)).toList());
	}

	private void assertOrderPerKey(int count, int keys) {
		assertThat(this.out.rows()).hasSize(count);
		assertThat(this.out.rows().stream().collect(Collectors.groupingBy((n) -> n % keys)).values())
			.allSatisfy((rows) -> assertThat(rows).isSorted());
	}

	@Property(tries = 30, seed = "7")
	void recordsOfOneKeyKeepTheirOrderAndNeverOverlap(@ForAll @IntRange(min = 1, max = 30) int keys,
			@ForAll @IntRange(min = 2, max = 9) int workers, @ForAll @IntRange(min = 1, max = 3000) int buffer,
			@ForAll boolean async) {
		this.out.clear();
		Set<Integer> busy = ConcurrentHashMap.newKeySet();
		Flow<Integer> entered = keyed(1500, keys).filter((n) -> busy.add(n % keys));
		(async ? entered.mapAsync((n) -> CompletableFuture.supplyAsync(() -> n, ForkJoinPool.commonPool()), 5,
				Duration.ofMinutes(1)) : entered)
			.filter((n) -> busy.remove(n % keys))
			.linkTo(this.out)
			.workers(workers)
			.buffer(buffer, 1 << 30)
			.execute();
		assertOrderPerKey(1500, keys);
	}

	@Test
	void oneBlockedKeyHoldsUpNoOther() {
		CountDownLatch others = new CountDownLatch(2970);
		keyed(3000, 100).map((n) -> {
			if (n % 100 == 0) {
				Waits.blockOn(others);
			}
			others.countDown();
			return n;
		}).linkTo(this.out).workers(2).execute();
		assertOrderPerKey(3000, 100);
	}

	@Test
	void keylessRecordsAndPartitionOrderingKeepThePartitionsOrder() {
		MemorySource.of(NetworkTests.numbers(3000)).map((n) -> n).linkTo(this.out).workers(8).execute();
		assertOrderPerKey(3000, 1);
		this.out.clear();
		keyed(3000, 50).map((n) -> n).linkTo(this.out).workers(8).ordering(Ordering.PARTITION).execute();
		assertOrderPerKey(3000, 1);
	}

	@Test
	void withoutOrderingEvenOneKeyUsesEveryWorkerOfTheFactory() {
		CountDownLatch together = new CountDownLatch(4);
		Set<String> threads = ConcurrentHashMap.newKeySet();
		keyed(4, 1).map((n) -> {
			threads.add(Thread.currentThread().getName());
			together.countDown();
			Waits.blockOn(together);
			return n;
		})
			.linkTo(this.out)
			.workers(4)
			.ordering(Ordering.NONE)
			.threadFactory((work) -> new Thread(work, "mine"))
			.execute();
		assertThat(threads).containsExactly("mine");
	}

	@Test
	void asynchronousCallsAreBoundedAndOverlapAcrossKeys() {
		Queue<Runnable> open = new ConcurrentLinkedQueue<>();
		AtomicBoolean holding = new AtomicBoolean(true);
		Run run = keyed(100, 50).<Integer>mapAsync((n) -> {
			CompletableFuture<Integer> call = new CompletableFuture<>();
			if (holding.get()) {
				open.add(() -> call.complete(n));
			}
			else {
				call.complete(n);
			}
			return call;
		}, 10, Duration.ofMinutes(1)).linkTo(this.out).submit();
		eventually().during(Duration.ofMillis(200)).until(() -> open.size() == 10);
		holding.set(false);
		open.forEach(Runnable::run);
		run.await();
		assertOrderPerKey(100, 50);
	}

	@Test
	void theRowsOfOneRecordKeepTheirOrderWhenLaterCallsCompleteFirst() {
		MemorySource.of(List.of(0))
			.flatMap((n) -> List.of(60, 30, 1))
			.mapAsync((n) -> new CompletableFuture<Integer>().completeOnTimeout(n, n, TimeUnit.MILLISECONDS))
			.mapAsync(CompletableFuture::completedFuture)
			.linkTo(this.out)
			.execute();
		assertThat(this.out.rows()).containsExactly(60, 30, 1);
	}

	@Test
	void aServiceThatHangsOrAnExecutorThatIsFullIsAnOutage() {
		List<Function<Integer, CompletionStage<Integer>>> calls = List.of((n) -> new CompletableFuture<>(),
				(n) -> CompletableFuture.failedFuture(new RejectedExecutionException()));
		for (Function<Integer, CompletionStage<Integer>> call : calls) {
			Network network = keyed(50, 50).<Integer>mapAsync(call, 50, Duration.ofMillis(500))
				.linkTo(this.out)
				.onError(ErrorPolicy.skip())
				.outageTimeout(Duration.ZERO);
			assertThat(catchThrowableOfType(OutageException.class, network::execute).result().orElseThrow().skipped())
				.isZero();
		}
	}

	@Test
	void aCallThatFailsOrNeverCompletesIsOneBadRecord() {
		Network network = keyed(3, 1).<Integer>mapAsync((n) -> switch (n) {
			case 0 -> new CompletableFuture<>();
			case 1 -> CompletableFuture.failedFuture(new IllegalStateException());
			default -> CompletableFuture.completedFuture(n);
		}, 1, Duration.ofMillis(50)).linkTo(this.out);
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContainingAll("row 1", "timed out");
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(2);
		assertThat(this.out.rows()).containsExactly(2);
	}

}
