package dev.sluice.benchmarks.harness;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a contender is told about one run. The output and the group are new each time.
 *
 * @param servers the broker's address
 * @param input the topic to read
 * @param ends how many records each of its partitions holds
 * @param output the topic or table to write
 * @param group the consumer group
 * @param jdbcUrl the database, or empty
 */
public record Job(String servers, String input, List<Long> ends, String output, String group, String jdbcUrl) {

	public long records() {
		return this.ends.stream().mapToLong(Long::longValue).sum();
	}

	/** Gives a new map with the broker's address. */
	public Map<String, Object> connection() {
		return new HashMap<>(Map.of("bootstrap.servers", this.servers));
	}

	String toLine() {
		return String.join("\t", this.servers, this.input,
				this.ends.stream().map(String::valueOf).collect(Collectors.joining(",")), this.output, this.group,
				this.jdbcUrl);
	}

	static Job parse(String line) {
		String[] parts = line.split("\t", -1);
		return new Job(parts[0], parts[1], Arrays.stream(parts[2].split(",")).map(Long::valueOf).toList(), parts[3],
				parts[4], parts[5]);
	}

}
