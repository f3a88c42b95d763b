package dev.sluice.testing;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The row of most tests: a number, which is also its place in the input.
 *
 * @param n the number
 */
public record Row(int n) {

	public static List<Row> range(int from, int to) {
		return IntStream.range(from, to).mapToObj(Row::new).toList();
	}

	public static List<String> json(int from, int to) {
		return range(from, to).stream().map(Row::json).toList();
	}

	public String json() {
		return "{\"n\":" + this.n + "}";
	}

}
