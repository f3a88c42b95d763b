package dev.sluice.benchmarks.tasks;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.function.Function;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;

/**
 * What a run takes besides time.
 */
public final class Footprint {

	public static final String LIVE_MEMORY = "peak live memory (MB)";

	public static final String IDLE_CPU = "CPU while idle (% of a core)";

	private Footprint() {
	}

	/**
	 * A typed run. Only a full collection tells live objects from garbage, so there are
	 * four a second, and they are part of the time.
	 */
	public static void memory(Trial trial) {
		LongSummaryStatistics live = new LongSummaryStatistics();
		Sampler.during(Networks.invoices(trial.job(), false)::execute, Duration.ofMillis(250), () -> {
			System.gc();
			live.accept(ManagementFactory.getMemoryPoolMXBeans()
				.stream()
				.filter((pool) -> pool.getCollectionUsage() != null)
				.mapToLong((pool) -> pool.getCollectionUsage().getUsed())
				.sum());
		});
		trial.figure(LIVE_MEMORY, (live.getCount() > 0) ? live.getMax() / 1e6 : Double.NaN);
	}

	public static AutoCloseable startStream(Job job) {
		return Networks.invoices(job, false).start();
	}

	/** The whole JVM's CPU time over ten seconds, once the stream has caught up. */
	@SuppressWarnings("try") // The stream only has to be there.
	public static Task idle(Function<Job, AutoCloseable> start) {
		return (trial) -> {
			try (AutoCloseable stream = start.apply(trial.job())) {
				Thread.sleep(7000);
				Duration before = Trial.cpuTime();
				Thread.sleep(10_000);
				trial.figure(IDLE_CPU, Trial.cpuTime().minus(before).toMillis() / 100.0);
			}
		};
	}

}
