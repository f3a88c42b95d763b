package dev.sluice.benchmarks.orders;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Records that look nothing like an order. Each is one compact JSON object.
 */
public final class Shapes {

	private static final String ITEMS = IntStream.range(0, 1400)
		.mapToObj(Orders::order)
		.collect(Collectors.joining(","));

	private static final String FIELDS = IntStream.range(1, 200)
		.mapToObj((n) -> ",\"field" + n + "\":" + ((n % 2 == 0) ? String.valueOf(n * 37) : "\"value " + n + "\""))
		.collect(Collectors.joining());

	private Shapes() {
	}

	/** About 50 bytes. */
	public static String tiny(int n) {
		return "{\"id\":" + n + ",\"sensor\":\"hall-4\",\"reading\":21.5}";
	}

	/** About 500 KB. */
	public static String huge(int n) {
		return "{\"id\":" + n + ",\"orders\":[" + ITEMS + "]}";
	}

	/** 200 fields. */
	public static String wide(int n) {
		return "{\"id\":" + n + FIELDS + "}";
	}

	/** 100 levels. */
	public static String deep(int n) {
		return "{\"a\":[".repeat(50) + n + "]}".repeat(50);
	}

	/** Characters of two and three bytes. */
	public static String nonAscii(int n) {
		return "{\"id\":" + n + ",\"größe\":\"" + "Zürich – Αθήνα – Москва – 東京 – 서울. ".repeat(5) + "\"}";
	}

	/** A log entry, with something for each processor. Every other one is an error. */
	public static String entry(int n) {
		return "{\"id\":" + n + ",\"level\":\"" + ((n % 2 == 0) ? "error" : "info") + "\",\"customer\":\""
				+ Orders.customer(n) + "\",\"card\":\"4111222233334444\",\"line\":\"GET /orders?order=" + n
				+ " took 3 ms\",\"json\":\"got {\\\"id\\\":7,\\\"t\\\":[\\\"a\\\"]} in 3 ms\","
				+ "\"xml\":\"sent <o><id>7</id><q>2</q></o> ok\"}";
	}

	/** What a record becomes when it is copied and given one more field. */
	public static String withOrigin(String record) {
		return record.substring(0, record.length() - 1) + ",\"origin\":\"shop\"}";
	}

}
