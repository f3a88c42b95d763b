package dev.sluice.flow.contract;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.Partition;

/**
 * One test's source and destination, its runs between them, and the checks of what
 * arrived.
 *
 * @param <T> the type of the rows
 */
final class Trial<T> {

	static final int ROWS = 3 * ObservedRun.BATCH;

	private final List<T> rows;

	private final Source<T> source;

	private final DestinationFixture<T> fixture;

	private final Delivery required;

	private final Duration timeout;

	private final List<ObservedRun<T>> runs = new CopyOnWriteArrayList<>();

	Trial(List<T> rows, Source<T> source, DestinationFixture<T> fixture, Delivery required, Duration timeout) {
		this.rows = rows;
		this.source = source;
		this.fixture = fixture;
		this.required = required;
		this.timeout = timeout;
	}

	boolean isResumable() {
		return Connectors.of(this.source).isResumable();
	}

	/** Gives the time for what may rightly never happen. */
	Duration patience() {
		return this.timeout.dividedBy(20);
	}

	ObservedRun<T> newRun() {
		ObservedRun<T> run = new ObservedRun<>(this.source, this.fixture.destination());
		this.runs.add(run);
		return run;
	}

	ObservedRun<T> submit(ObservedRun<T> run) {
		run.start(this.required, Network::submit);
		return run;
	}

	ObservedRun<T> stream(ObservedRun<T> run) {
		run.start(this.required, Network::start);
		return run;
	}

	/** Waits for a run's end, and gives its failure if it has one. */
	@Nullable Throwable awaitEnd(ObservedRun<T> run) throws InterruptedException {
		try {
			run.run().completion().toCompletableFuture().get(this.timeout.toNanos(), TimeUnit.NANOSECONDS);
			return null;
		}
		catch (ExecutionException ex) {
			return ex.getCause();
		}
		catch (TimeoutException ex) {
			int unanswered = run.unanswered();
			run.crash();
			run.run().stop();
			throw new AssertionError("The run has not ended after " + this.timeout.toMillis() + " ms. "
					+ ((unanswered > 0) ? "The destination has not acknowledged " + unanswered + " of its rows."
							: "A call may be blocked, or the reader's state() never gives ENDED."),
					ex);
		}
	}

	RunResult awaitSuccess(ObservedRun<T> run) throws InterruptedException {
		Throwable failure = awaitEnd(run);
		if (failure != null) {
			throw new AssertionError("A run that nothing disturbed has failed: " + failure.getMessage(), failure);
		}
		return run.run().await();
	}

	/**
	 * Runs to the end, and checks all that has arrived after the earlier runs and this
	 * one.
	 */
	void resumeAndCheck() throws Exception {
		Set<T> committed = new HashSet<>();
		this.runs.forEach((run) -> committed.addAll(run.committed()));
		Delivery delivery = awaitSuccess(submit(newRun())).delivery();
		check(delivery.toString(), (row) -> switch (delivery) {
			case EXACTLY_ONCE -> 1;
			case ATOMIC_WRITES -> committed.contains(row) ? 2 : 1;
			case AT_LEAST_ONCE -> Integer.MAX_VALUE;
		});
	}

	/**
	 * Checks that all rows have arrived in order.
	 * @param promise says why there must be no more copies
	 */
	void check(String promise, ToIntFunction<T> mostCopies) throws Exception {
		List<T> arrived = arrived();
		failOn("Rows have arrived that the source was not given", arrived, (row) -> !this.rows.contains(row));
		failOn("Rows are lost", this.rows, (row) -> !arrived.contains(row));
		failOn("Rows are doubled despite " + promise, this.rows,
				(row) -> Collections.frequency(arrived, row) > mostCopies.applyAsInt(row));
		Map<Optional<Partition>, Integer> latest = new HashMap<>();
		failOn("Rows have arrived after later ones of their partition", arrived.stream().distinct().toList(), (row) -> {
			int number = this.rows.indexOf(row);
			return latest.merge(partitionOf(row), number, Math::max) > number;
		});
	}

	List<T> arrived() throws Exception {
		return this.fixture.committedRows().call();
	}

	private Optional<Partition> partitionOf(T row) {
		return this.runs.stream().flatMap((run) -> Stream.ofNullable(run.partitionOf(row))).findFirst();
	}

	static <E> void failOn(String problem, Collection<E> candidates, Predicate<E> isWrong) {
		List<E> wrong = candidates.stream().filter(isWrong).toList();
		if (!wrong.isEmpty()) {
			throw new AssertionError(problem + ": " + wrong);
		}
	}

}
