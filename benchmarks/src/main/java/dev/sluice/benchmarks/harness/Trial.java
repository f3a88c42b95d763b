package dev.sluice.benchmarks.harness;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * One run, as its contender sees it. The clock runs for the whole of
 * {@link Contender.Task#run}, unless the contender narrows that.
 */
public final class Trial {

	private final Job job;

	private final Admin admin;

	private final Digest received = new Digest();

	private final Map<String, Double> figures = new LinkedHashMap<>();

	private volatile long startedAt;

	private volatile long start;

	Trial(Job job, Admin admin) {
		this.job = job;
		this.admin = admin;
		startClock();
	}

	public Job job() {
		return this.job;
	}

	/** Starts the clock anew, to leave out what an application does only once. */
	public void startClock() {
		this.startedAt = System.currentTimeMillis();
		this.start = System.nanoTime();
	}

	/**
	 * Starts the clock anew once the JVM is quiet. An application's start leaves the JIT
	 * compiler a backlog, which would else be charged to the run.
	 */
	public void startClockWhenQuiet() throws InterruptedException {
		System.gc();
		Duration before;
		do {
			before = cpuTime();
			Thread.sleep(100);
		}
		while (cpuTime().minus(before).toMillis() > 10);
		startClock();
	}

	/** The whole JVM's, so far. */
	public static Duration cpuTime() {
		return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
	}

	/** Stops the clock, unless it has been stopped. */
	public void stopClock() {
		this.figures.putIfAbsent(Outcome.SECONDS, (System.nanoTime() - this.start) / 1e9);
	}

	/**
	 * For a peer that runs until it is closed, once it has seen the last record. Closing
	 * makes it commit at once, and the clock stops at that commit, not at the end of the
	 * shutdown.
	 */
	public void stopClockAtCommit(Runnable close) throws InterruptedException, ExecutionException {
		CompletableFuture<Void> closed = CompletableFuture.runAsync(close);
		while (!closed.isDone() && committed() < this.job.records()) {
			Thread.sleep(2);
		}
		stopClock();
		closed.get();
	}

	/** For a peer that commits often by itself, and does not tell when it is done. */
	public void stopClockAtLastCommit() throws InterruptedException, ExecutionException {
		awaitLastCommit();
		stopClock();
	}

	public void awaitLastCommit() throws InterruptedException, ExecutionException {
		while (committed() < this.job.records()) {
			Thread.sleep(20);
		}
	}

	private long committed() throws InterruptedException, ExecutionException {
		return this.admin.listConsumerGroupOffsets(this.job.group())
			.partitionsToOffsetAndMetadata()
			.get()
			.values()
			.stream()
			.mapToLong(OffsetAndMetadata::offset)
			.sum();
	}

	/** Takes a result that goes to no topic or table. Thread-safe. */
	public void received(String key, String value) {
		this.received.add(key, value);
	}

	/** Reports a further measurement, whose name ends in its unit. */
	public void figure(String name, double value) {
		this.figures.put(name, value);
	}

	Outcome outcome() {
		stopClock();
		return new Outcome(this.startedAt, this.received.toString(), this.figures);
	}

}
