package dev.sluice.benchmarks.harness;

import java.util.function.IntFunction;

import org.jspecify.annotations.Nullable;

/**
 * An input, and the output that must come of it.
 *
 * @param input what is read
 * @param output where the result is looked for
 * @param expected the exact result for each record, by its number; {@code null} for none
 * @param resultsPerRecord how many results each record has, which are numbered in turn
 */
public record Work(Input input, Output output, IntFunction<@Nullable String> expected, int resultsPerRecord) {

	/** For a contender that reads no topic, and checks its own result. */
	public static final Work NONE = new Work(Input.of(0, String::valueOf), Output.CALLS, String::valueOf);

	public Work(Input input, Output output, IntFunction<@Nullable String> expected) {
		this(input, output, expected, 1);
	}

	public static Work toTopic(Input input, IntFunction<@Nullable String> expected) {
		return new Work(input, Output.TOPIC, expected);
	}

	public static Work toCalls(Input input, IntFunction<@Nullable String> expected) {
		return new Work(input, Output.CALLS, expected);
	}

	Work scaled(double scale) {
		return new Work(this.input.scaled(scale), this.output, this.expected, this.resultsPerRecord);
	}

	String digest() {
		Digest digest = new Digest();
		// Keys are dealt in turn, so the last records are the last of each key.
		int first = (this.output == Output.SYNCED_TABLE) ? Math.max(0, this.input.records() - this.input.keys()) : 0;
		for (int number = first; number < this.input.records() * this.resultsPerRecord; number++) {
			String value = this.expected.apply(number);
			if (value != null) {
				digest.add(this.input.key(number / this.resultsPerRecord), value.getBytes(this.input.charset()));
			}
		}
		return digest.toString();
	}

	public enum Output {

		/** The topic {@link Job#output()}. */
		TOPIC,

		/** The same topic. The contender puts the input into the database first. */
		TOPIC_FROM_DATABASE,

		/** The table {@link Job#output()}, each row with its columns joined by spaces. */
		TABLE,

		/** As {@link #TABLE}, with only the last row of each key. */
		SYNCED_TABLE,

		/** What the contender hands to {@link Trial#received}. */
		CALLS

	}

}
