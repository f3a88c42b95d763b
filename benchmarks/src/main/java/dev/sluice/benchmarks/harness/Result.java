package dev.sluice.benchmarks.harness;

import java.util.List;
import java.util.Map;

/**
 * A contender's checked runs.
 *
 * @param contender who ran
 * @param records how many records each run read
 * @param cold the figures of the first run
 * @param runs those of the runs that count, of which there is at least one
 */
record Result(Contender contender, int records, Map<String, Double> cold, List<Map<String, Double>> runs) {

	double seconds() {
		return median(Outcome.SECONDS);
	}

	double coldSeconds() {
		return this.cold.getOrDefault(Outcome.SECONDS, Double.NaN);
	}

	double median(String figure) {
		double[] values = sorted(figure);
		return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
	}

	double[] sorted(String figure) {
		return this.runs.stream().mapToDouble((run) -> run.getOrDefault(figure, Double.NaN)).sorted().toArray();
	}

}
