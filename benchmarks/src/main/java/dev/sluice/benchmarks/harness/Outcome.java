package dev.sluice.benchmarks.harness;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a contender's JVM reports about one run.
 *
 * @param startedAt when the clock started, in milliseconds since the epoch
 * @param digest of what the contender handed to {@link Trial#received}
 * @param figures the measurements by name, {@link #SECONDS} among them
 */
record Outcome(long startedAt, String digest, Map<String, Double> figures) {

	static final String SECONDS = "seconds";

	/** Tells this line from whatever else a JVM prints. */
	static final String PREFIX = "outcome\t";

	String toLine() {
		StringBuilder line = new StringBuilder(PREFIX + this.startedAt + "\t" + this.digest);
		this.figures.forEach((name, value) -> line.append('\t').append(name).append('\t').append(value));
		return line.toString();
	}

	static Outcome parse(String line) {
		String[] parts = line.substring(PREFIX.length()).split("\t", -1);
		Map<String, Double> figures = new LinkedHashMap<>();
		for (int i = 2; i < parts.length; i += 2) {
			figures.put(parts[i], Double.valueOf(parts[i + 1]));
		}
		return new Outcome(Long.parseLong(parts[0]), parts[1], figures);
	}

}
