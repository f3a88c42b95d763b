package dev.sluice.autoconfigure.operations;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

import dev.sluice.flow.DeadLetter;

/**
 * Counts dead letters by their reason, in bounded memory. A reason holds no data.
 */
final class ReasonCounts {

	static final int MOST_REASONS = 100;

	static final String OTHER = "(other reasons)";

	private static final int LONGEST_REASON = 300;

	/** Places and sizes differ between letters that failed in the same way. */
	private static final Pattern BYTES = Pattern.compile("(?<=\\bbyte )\\d+|\\b\\d+(?= bytes\\b)");

	private final Map<String, Long> counts = new HashMap<>();

	private long total;

	static String groupOf(DeadLetter letter) {
		return BYTES.matcher(TextTable.printable(letter.reason(), LONGEST_REASON)).replaceAll("N");
	}

	void add(DeadLetter letter) {
		String reason = groupOf(letter);
		boolean hasRoom = this.counts.size() < MOST_REASONS || this.counts.containsKey(reason);
		this.counts.merge(hasRoom ? reason : OTHER, 1L, Long::sum);
		this.total++;
	}

	long total() {
		return this.total;
	}

	/** Returns the counts, the commonest reason first. */
	Map<String, Long> byReason() {
		Map<String, Long> sorted = new LinkedHashMap<>();
		this.counts.entrySet()
			.stream()
			.sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
			.forEach((entry) -> sorted.put(entry.getKey(), entry.getValue()));
		return sorted;
	}

}
