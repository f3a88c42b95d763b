package dev.sluice.benchmarks.harness;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * A bound on a ratio of medians.
 *
 * @param label says what the ratio is
 * @param measure the ratio
 * @param bound the figure to reach
 * @param atLeast whether more is better
 */
public record Target(String label, Measure measure, double bound, boolean atLeast) {

	public static Target atLeast(double bound, String label, Measure measure) {
		return new Target(label, measure, bound, true);
	}

	public static Target atMost(double bound, String label, Measure measure) {
		return new Target(label, measure, bound, false);
	}

	public static Measure time(String contender) {
		return figure(contender, Outcome.SECONDS);
	}

	public static Measure records(String contender) {
		return Measure.least(named(contender), Result::records);
	}

	public static Measure figure(String contender, String figure) {
		return Measure.least(named(contender), (result) -> result.median(figure));
	}

	/** The highest figure of any run that counts. */
	public static Measure peak(String contender, String figure) {
		return Measure.least(named(contender), (result) -> result.sorted(figure)[result.runs().size() - 1]);
	}

	public static Measure bestTunedTime() {
		return Measure.least((contender) -> contender.role() == Contender.Role.TUNED_PEER, Result::seconds);
	}

	private static Predicate<Contender> named(String name) {
		return (contender) -> contender.name().equals(name);
	}

	boolean isMetBy(double actual) {
		return this.atLeast ? actual >= this.bound : actual <= this.bound;
	}

	/** A number taken from a workload's results, or NaN if its contender did not run. */
	public static final class Measure {

		private final ToDoubleFunction<List<Result>> value;

		private Measure(ToDoubleFunction<List<Result>> value) {
			this.value = value;
		}

		private static Measure least(Predicate<Contender> among, ToDoubleFunction<Result> value) {
			return new Measure((results) -> results.stream()
				.filter((result) -> among.test(result.contender()))
				.mapToDouble(value)
				.min()
				.orElse(Double.NaN));
		}

		public Measure over(Measure divisor) {
			return new Measure((results) -> of(results) / divisor.of(results));
		}

		public Measure times(double factor) {
			return new Measure((results) -> of(results) * factor);
		}

		double of(List<Result> results) {
			return this.value.applyAsDouble(results);
		}

	}

}
