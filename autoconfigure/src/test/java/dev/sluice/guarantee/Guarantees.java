package dev.sluice.guarantee;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

/**
 * The named checks, made on what a scenario has written.
 *
 * @param inputs where each input row is, by its number
 * @param outputs the rows in the order of their place in each output partition
 * @param poisons how many poison records the input had
 * @param letters the values of its dead letters, or {@code null} if it skips bad records
 * @param samples what was committed and written at moments along the way
 * @param reports the application's own lines about the scenario
 * @param evictions when an instance may have worked on without knowing that it was out
 */
record Guarantees(List<Place> inputs, List<Written> outputs, int poisons, @Nullable List<String> letters,
		List<Sample> samples, List<String> reports, List<Period> evictions) {

	static final String OVERLAP = "OVERLAP ";

	static final String OVERLAP_ACROSS = "OVERLAP_ACROSS ";

	static final String GAVE_UP = "GAVE_UP ";

	static final String HUNG = "HUNG ";

	/** Gives the names of the broken guarantees, each with an example. */
	Map<String, Object> broken(Scenario scenario) {
		Map<Integer, Place> firstWritten = new HashMap<>();
		this.outputs.forEach((row) -> firstWritten.putIfAbsent(row.n(), row.place()));
		Map<String, Object> broken = new TreeMap<>();
		IntStream.range(0, this.inputs.size())
			.filter((n) -> !firstWritten.containsKey(n))
			.findFirst()
			.ifPresent((n) -> broken.put("nothing lost", n));
		if (scenario.promisesExactlyOnce() && duplicates() > 0) {
			broken.put("no duplicate", duplicates());
		}
		outOfOrder().ifPresent((n) -> broken.put("order per key", n));
		if (this.letters != null && !hasLettersOfThePoison(this.letters, scenario)) {
			broken.put("a letter for each poison record and no other", this.letters);
		}
		report(this::isOverlap).ifPresent((line) -> broken.put("no overlap per key", line));
		report((line) -> line.startsWith(GAVE_UP)).ifPresent((line) -> broken.put("only outages end a run", line));
		report((line) -> line.startsWith(HUNG)).ifPresent((line) -> broken.put("no run hangs", line));
		for (Sample sample : this.samples) {
			IntStream.range(0, this.inputs.size())
				.filter((n) -> this.inputs.get(n).isBelow(sample.committed())
						&& !(firstWritten.containsKey(n) && firstWritten.get(n).isBelow(sample.outputEnds())))
				.findFirst()
				.ifPresent((n) -> broken.put("commit never ahead of output", n));
		}
		return broken;
	}

	/** Only letters that are part of the rows' transaction are written exactly once. */
	private boolean hasLettersOfThePoison(List<String> values, Scenario scenario) {
		return values.stream().allMatch((value) -> value.contains("-"))
				&& values.stream().distinct().count() == this.poisons
				&& (scenario.kind() != Scenario.Kind.TRANSACTIONAL || values.size() == this.poisons);
	}

	private Optional<String> report(Predicate<String> which) {
		return this.reports.stream().filter(which).findFirst();
	}

	long duplicates() {
		return this.outputs.size() - this.outputs.stream().map(Written::n).distinct().count();
	}

	// A repeat may go back, but no row may come before its key's previous one has.
	private Optional<Integer> outOfOrder() {
		Set<Integer> seen = new HashSet<>();
		for (Written row : this.outputs) {
			if (row.n() >= Networks.KEYS && !seen.contains(row.n() - Networks.KEYS)) {
				return Optional.of(row.n());
			}
			seen.add(row.n());
		}
		return Optional.empty();
	}

	private boolean isOverlap(String line) {
		if (line.startsWith(OVERLAP_ACROSS)) {
			long time = Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
			return this.evictions.stream().noneMatch((period) -> period.from() <= time && time <= period.to());
		}
		return line.startsWith(OVERLAP);
	}

	record Place(int partition, long offset) {

		boolean isBelow(Map<Integer, Long> offsets) {
			return this.offset < offsets.getOrDefault(this.partition, 0L);
		}

	}

	record Written(int n, Place place) {

	}

	/** The group's offsets, and the ends of the output just afterwards. */
	record Sample(Map<Integer, Long> committed, Map<Integer, Long> outputEnds) {

	}

	record Period(long from, long to) {

	}

}
