package dev.sluice.benchmarks.orders;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

import dev.sluice.benchmarks.harness.Input;

/**
 * The text of each order and of what must come of it, put together without any JSON
 * library, so that the checks share no code with a contender.
 */
public final class Orders {

	private static final List<String> CITIES = List.of("Berlin", "Lyon", "Porto", "Utrecht", "Turin");

	private static final List<String> COUNTRIES = List.of("DE", "FR", "PT", "NL", "IT");

	private Orders() {
	}

	public static String order(int n) {
		return "{\"id\":" + n + ",\"customer\":\"" + customer(n) + "\",\"placedAt\":\"" + placedAt(n)
				+ "\",\"status\":\"PAID\",\"currency\":\"EUR\",\"total\":" + amount(n) + ",\"address\":{\"street\":\""
				+ (n % 200 + 1) + " Harbour Street\",\"city\":\"" + city(n) + "\",\"country\":\"" + country(n)
				+ "\"},\"lines\":[" + line(n) + "," + line(n + 1) + "," + line(n + 2) + "]}";
	}

	/** Returns the same order as an object. */
	static Order parsed(int n) {
		return new Order(n, customer(n), placedAt(n), "PAID", "EUR", new BigDecimal(amount(n)),
				new Order.Address((n % 200 + 1) + " Harbour Street", city(n), country(n)),
				IntStream.range(n, n + 3)
					.mapToObj((i) -> new Order.Line(sku(i), quantity(i), new BigDecimal(amount(i + 500))))
					.toList());
	}

	public static String invoice(int n) {
		return "{\"order\":" + n + ",\"customer\":\"" + customer(n) + "\",\"issuedAt\":\"" + placedAt(n)
				+ "\",\"country\":\"" + country(n) + "\",\"currency\":\"EUR\",\"total\":" + amount(n) + ",\"items\":"
				+ (quantity(n) + quantity(n + 1) + quantity(n + 2)) + "}";
	}

	/** Four fields copied, one of them from a nested object, and one added. */
	public static String summary(int n) {
		return "{\"order\":" + n + ",\"customer\":\"" + customer(n) + "\",\"total\":" + amount(n) + ",\"city\":\""
				+ city(n) + "\",\"origin\":\"shop\"}";
	}

	/** The columns of its row in a table, but for the customer. */
	public static String row(int n) {
		return n + " " + placedAt(n) + " PAID EUR " + amount(n);
	}

	/** Its row in a table, as JSON. */
	public static String rowJson(int n) {
		return order(n).substring(0, order(n).indexOf(",\"address\"")) + "}";
	}

	public static String line(int n) {
		return "{\"sku\":\"" + sku(n) + "\",\"quantity\":" + quantity(n) + ",\"price\":" + amount(n + 500) + "}";
	}

	private static String sku(int n) {
		return "SKU-" + (10_000 + n * 7L % 90_000);
	}

	public static String customer(int n) {
		return "c-" + (n % Input.KEYS);
	}

	static String placedAt(int n) {
		return Instant.ofEpochSecond(1_780_000_000L + n).toString();
	}

	/** Never ends in zero, so that a peer that reads it as a double writes the same. */
	public static String amount(int n) {
		return (n * 31L % 900 + 10) + "." + (n % 10) + (n % 9 + 1);
	}

	public static int quantity(int n) {
		return n % 4 + 1;
	}

	static String city(int n) {
		return CITIES.get(n % CITIES.size());
	}

	private static String country(int n) {
		return COUNTRIES.get(n % COUNTRIES.size());
	}

}
