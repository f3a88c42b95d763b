package dev.sluice.benchmarks.tasks;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Looks at a run from outside while it works.
 */
final class Sampler {

	private Sampler() {
	}

	static void during(Runnable work, Duration interval, Runnable sample) {
		CompletableFuture<Boolean> done = CompletableFuture.runAsync(work).thenApply((nothing) -> true);
		while (!done.copy().completeOnTimeout(false, interval.toMillis(), TimeUnit.MILLISECONDS).join()) {
			sample.run();
		}
	}

}
