package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.spi.Failures;

/**
 * Counts pending dead letters for the endpoint. Counting reads a topic, so it is done in
 * the background, once at a time for each stream, and a request waits only briefly.
 */
final class DeadLetterCounter implements AutoCloseable {

	static final int MOST_COUNTED = 100_000;

	private static final DeadLetterReport COUNTING = DeadLetterReport
		.unknown("The letters are still being counted. Ask again.");

	private final Duration patience;

	private final ExecutorService threads;

	private final Map<String, CompletableFuture<DeadLetterReport>> counts = new ConcurrentHashMap<>();

	private final Map<String, DeadLetterReport> finished = new ConcurrentHashMap<>();

	DeadLetterCounter(Duration patience) {
		this.patience = patience;
		CustomizableThreadFactory factory = new CustomizableThreadFactory("sluice-dead-letter-count-");
		factory.setDaemon(true);
		this.threads = Executors.newCachedThreadPool(factory);
	}

	/**
	 * Gives a new count, or the last one if that takes too long.
	 * @param letters lists the stream's letters, up to a limit
	 */
	DeadLetterReport report(String stream, IntFunction<List<DeadLetter>> letters) {
		return this.counts
			.compute(stream, (name, last) -> (last != null && !last.isDone()) ? last : start(name, letters))
			.copy()
			.completeOnTimeout(this.finished.getOrDefault(stream, COUNTING), this.patience.toMillis(),
					TimeUnit.MILLISECONDS)
			.join();
	}

	private CompletableFuture<DeadLetterReport> start(String stream, IntFunction<List<DeadLetter>> letters) {
		return CompletableFuture.supplyAsync(() -> count(letters), this.threads)
			.exceptionally((failure) -> DeadLetterReport.unknown(Failures.describe(failure)))
			.whenComplete((report, failure) -> this.finished.put(stream, report));
	}

	private static DeadLetterReport count(IntFunction<List<DeadLetter>> letters) {
		Instant start = Instant.now();
		List<DeadLetter> pending = letters.apply(MOST_COUNTED + 1);
		ReasonCounts reasons = new ReasonCounts();
		pending.stream().limit(MOST_COUNTED).forEach(reasons::add);
		return new DeadLetterReport(reasons.total(), pending.size() <= MOST_COUNTED, reasons.byReason(), start, null);
	}

	@Override
	public void close() {
		this.threads.shutdownNow();
	}

}
