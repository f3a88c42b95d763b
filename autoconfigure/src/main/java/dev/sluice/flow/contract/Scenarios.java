package dev.sluice.flow.contract;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.function.Executable;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.RetryTransactionException;

/**
 * The tests of a {@link ConnectorContract}.
 *
 * @param <T> the type of the rows
 */
final class Scenarios<T> {

	/** The rows after which a run has committed once, and has more to do. */
	private static final int MIDWAY = ObservedRun.BATCH + ObservedRun.BATCH / 2;

	private static final int THREAD_CHECKS = 3;

	private final Callable<Trial<T>> trials;

	Scenarios(Callable<Trial<T>> trials) {
		this.trials = trials;
	}

	Map<String, Executable> all(boolean withTakeover) {
		Map<String, Executable> all = new LinkedHashMap<>();
		all.put("each row is acknowledged, and stored before the source hears of its commit", this::plainRun);
		all.put("a crash before the first commit", () -> crash(Phase.COMMITTING, 1));
		for (Phase phase : Phase.values()) {
			all.put("a crash " + phase.text, () -> crash(phase, (phase == Phase.POLLED) ? 0 : MIDWAY));
		}
		all.put("a new session goes on from the last commit", this::newSession);
		all.put("a stream stops, and the next run goes on", this::stop);
		all.put("threads end with their run", this::threads);
		if (withTakeover) {
			all.put("two runs at once do not both commit a row", this::takeover);
		}
		return all;
	}

	private void plainRun() throws Exception {
		Trial<T> trial = this.trials.call();
		ObservedRun<T> run = trial.newRun();
		Set<T> checked = new HashSet<>();
		Set<T> early = ConcurrentHashMap.newKeySet();
		run.each(Phase.TELLING_SOURCE, () -> {
			if (checked.addAll(run.committed())) {
				List<T> arrived = unchecked(trial::arrived);
				checked.stream().filter((row) -> !arrived.contains(row)).forEach(early::add);
			}
		});
		trial.awaitSuccess(trial.submit(run));
		Trial.failOn("Rows were acknowledged and committed before the destination had stored them", early,
				(row) -> true);
		trial.check("a run without a failure", (row) -> 1);
	}

	private void crash(Phase phase, int afterWrites) throws Exception {
		Trial<T> trial = this.trials.call();
		ObservedRun<T> run = trial.newRun();
		Throwable failure = trial.awaitEnd(trial.submit(run.once(phase, afterWrites, run::crash)));
		if (!run.hasCrashed()) {
			throw new AssertionError(
					"The run ended before the crash: "
							+ ((failure != null) ? failure.getMessage() : "the source has given too few rows."),
					failure);
		}
		trial.resumeAndCheck();
	}

	private void newSession() throws Exception {
		Trial<T> trial = this.trials.call();
		Assumptions.assumeTrue(trial.isResumable(), "The source can be read only once in a run");
		ObservedRun<T> run = trial.newRun().once(Phase.PREPARED, MIDWAY, () -> {
			throw new RetryTransactionException("The test asks for a new session", Map.of());
		});
		boolean transactional = trial.awaitSuccess(trial.submit(run)).delivery() != Delivery.AT_LEAST_ONCE;
		trial.check("transactions", (row) -> transactional ? 1 : Integer.MAX_VALUE);
	}

	private void stop() throws Exception {
		Trial<T> trial = this.trials.call();
		ObservedRun<T> run = trial.newRun();
		trial.awaitSuccess(trial.stream(run.once(Phase.WRITTEN, MIDWAY, () -> run.run().stop())));
		List<T> arrived = trial.arrived();
		Trial.failOn("Rows that were committed at the stop are lost", run.committed(), (row) -> !arrived.contains(row));
		trial.resumeAndCheck();
	}

	// The second run starts while the first is about to commit, and reads before it does.
	private void takeover() throws Exception {
		Trial<T> trial = this.trials.call();
		ObservedRun<T> first = trial.newRun();
		ObservedRun<T> second = trial.newRun();
		CompletableFuture<Boolean> hasRead = new CompletableFuture<>();
		second.once(Phase.POLLED, 0, () -> hasRead.complete(true));
		first.once(Phase.PREPARED, MIDWAY, () -> {
			// A destination may as well refuse the second run, or make it wait.
			trial.submit(second).run().completion().whenComplete((result, failure) -> hasRead.complete(false));
			hasRead.completeOnTimeout(false, trial.patience().toNanos(), TimeUnit.NANOSECONDS).join();
		});
		Throwable failure = trial.awaitEnd(trial.submit(first));
		if (!hasRead.isDone()) {
			throw new AssertionError("The first run ended before the second could start", failure);
		}
		trial.awaitEnd(second);
		trial.resumeAndCheck();
	}

	// A library may start a shared thread on first use, but only a leak does so in each
	// run.
	private void threads() throws Exception {
		List<String> left = List.of();
		for (int i = 0; i < THREAD_CHECKS; i++) {
			left = threadsLeftByARun();
			if (left.isEmpty()) {
				return;
			}
		}
		throw new AssertionError("Threads live on after their run: " + left + ". End them in close().");
	}

	private List<String> threadsLeftByARun() throws Exception {
		Trial<T> trial = this.trials.call();
		ObservedRun<T> run = trial.newRun();
		// A new thread joins the group of the one that makes it.
		ThreadGroup group = new ThreadGroup("sluice-contract");
		FutureTask<ObservedRun<T>> start = new FutureTask<>(() -> trial.submit(run));
		new Thread(group, start).start();
		trial.awaitSuccess(start.get());
		Thread[] threads = new Thread[group.activeCount() + 16];
		List<Thread> started = Arrays.asList(threads).subList(0, group.enumerate(threads));
		long deadline = System.nanoTime() + trial.patience().toNanos();
		for (Thread thread : started) {
			TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
		}
		return started.stream().filter(Thread::isAlive).map(Thread::getName).toList();
	}

	private static <R> R unchecked(Callable<R> call) {
		try {
			return call.call();
		}
		catch (Exception ex) {
			throw new SluiceException("The fixture cannot read the destination's rows: " + ex, ex);
		}
	}

}
