package dev.sluice.benchmarks.harness;

import java.util.List;

/**
 * One table of the report.
 *
 * @param name what the command line calls it
 * @param title what the report calls it
 * @param warmUps the runs between the cold one and those that count
 * @param runs the runs that count
 * @param contenders the rows
 * @param targets what Sluice should reach
 * @param cold whether each run has a new JVM
 */
public record Workload(String name, String title, int warmUps, int runs, List<Contender> contenders,
		List<Target> targets, boolean cold) {

	public Workload(String name, String title, int warmUps, int runs, List<Contender> contenders,
			List<Target> targets) {
		this(name, title, warmUps, runs, contenders, targets, false);
	}

}
