package dev.sluice.flow.contract;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;

import dev.sluice.flow.Delivery;
import dev.sluice.internal.Require;

/**
 * Puts a source, a destination or a pair of them through crashes at each phase of a run.
 * After each crash it resumes, and checks that no row is lost or out of order, and that
 * none is doubled where the run's {@link Delivery} says so. Return {@link #tests()} from
 * a {@code @TestFactory} method. Immutable.
 *
 * @param <T> the type of the rows
 */
public final class ConnectorContract<T> {

	private final List<T> rows;

	private final @Nullable SourceFixture<T> source;

	private final @Nullable Callable<DestinationFixture<T>> destination;

	private final Delivery required;

	private final Duration timeout;

	private ConnectorContract(List<T> rows, @Nullable SourceFixture<T> source,
			@Nullable Callable<DestinationFixture<T>> destination, Delivery required, Duration timeout) {
		this.rows = rows;
		this.source = source;
		this.destination = destination;
		this.required = required;
		this.timeout = timeout;
	}

	/**
	 * Starts a contract.
	 * @param <T> the type of the rows
	 * @param row makes the row of a number. Rows are compared with {@code equals}.
	 * @return a contract that still needs a source, a destination or both
	 */
	public static <T> ConnectorContract<T> withRows(IntFunction<T> row) {
		List<T> rows = IntStream.range(0, Trial.ROWS).mapToObj(row).toList();
		if (Set.copyOf(rows).size() < rows.size() || !rows.get(0).equals(row.apply(0))) {
			throw new IllegalArgumentException("Rows must be equal if their numbers are, and only then");
		}
		return new ConnectorContract<>(rows, null, null, Delivery.AT_LEAST_ONCE, Duration.ofMinutes(1));
	}

	/**
	 * Sets the source. Without a destination, it is tested with two that are in memory: a
	 * plain and a transactional one.
	 * @param fixture is called once for each test
	 * @return the changed contract
	 */
	public ConnectorContract<T> source(SourceFixture<T> fixture) {
		return new ConnectorContract<>(this.rows, fixture, this.destination, this.required, this.timeout);
	}

	/**
	 * Sets the destination. Without a source, it is tested with one in memory that has a
	 * group id and two partitions.
	 * @param fixture is called once for each test
	 * @return the changed contract
	 */
	public ConnectorContract<T> destination(Callable<DestinationFixture<T>> fixture) {
		return new ConnectorContract<>(this.rows, this.source, fixture, this.required, this.timeout);
	}

	/**
	 * Fails the tests if a run gives less than a guarantee. A source on its own must give
	 * it with the transactional destination.
	 * @param delivery the weakest delivery that will do
	 * @return the changed contract
	 */
	public ConnectorContract<T> require(Delivery delivery) {
		return new ConnectorContract<>(this.rows, this.source, this.destination, delivery, this.timeout);
	}

	/**
	 * Sets how long one run may take. Threads get a twentieth of that to end after it.
	 * @param timeout by default one minute
	 * @return the changed contract
	 */
	public ConnectorContract<T> timeout(Duration timeout) {
		return new ConnectorContract<>(this.rows, this.source, this.destination, this.required,
				Require.positive(timeout, "timeout"));
	}

	/**
	 * Gives the tests. They share nothing, so they may run concurrently.
	 * @return one test for each crash and each other check
	 */
	public Stream<DynamicTest> tests() {
		SourceFixture<T> input = this.source;
		if (this.destination != null) {
			return (input != null) ? testsOf("", input, this.destination, this.required)
					: testsOf("", ReferenceSource::new, this.destination, this.required);
		}
		if (input == null) {
			throw new IllegalStateException("A contract needs source(..), destination(..) or both");
		}
		return Stream.concat(
				testsOf("without transactions, ", input, ReferenceDestination::plain, Delivery.AT_LEAST_ONCE),
				testsOf("with transactions, ", input, ReferenceDestination::transactional, this.required));
	}

	private Stream<DynamicTest> testsOf(String prefix, SourceFixture<T> input, Callable<DestinationFixture<T>> output,
			Delivery delivery) {
		Scenarios<T> scenarios = new Scenarios<>(
				() -> new Trial<>(this.rows, input.create(this.rows), output.call(), delivery, this.timeout));
		// A source that shares out its partitions would have to be told about the other
		// run.
		return scenarios.all(this.source == null && delivery == Delivery.EXACTLY_ONCE)
			.entrySet()
			.stream()
			.map((scenario) -> DynamicTest.dynamicTest(prefix + scenario.getKey(), scenario.getValue()));
	}

}
