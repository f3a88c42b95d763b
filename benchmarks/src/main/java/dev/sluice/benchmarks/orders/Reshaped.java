package dev.sluice.benchmarks.orders;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

import dev.sluice.benchmarks.orders.Order.Address;
import dev.sluice.benchmarks.orders.Order.Line;

/**
 * What processors make of an order: as the text that is expected, and as the classes and
 * functions that a listener needs for it.
 */
public final class Reshaped {

	private static final BigDecimal TAX = new BigDecimal("1.19");

	private Reshaped() {
	}

	public static String maskedJson(int n) {
		return Orders.order(n).replaceAll("SKU-\\d+", "****");
	}

	public static Order masked(Order order) {
		return new Order(order.id(), order.customer(), order.placedAt(), order.status(), order.currency(),
				order.total(), order.address(),
				order.lines().stream().map((line) -> new Line("****", line.quantity(), line.price())).toList());
	}

	public static String totalledJson(int n) {
		long goods = IntStream.range(n, n + 3).mapToLong((i) -> cents(i + 500) * Orders.quantity(i)).sum();
		return with(n,
				"\"gross\":" + BigDecimal.valueOf(cents(n) * 119, 4) + ",\"goods\":" + BigDecimal.valueOf(goods, 2));
	}

	public static List<Totalled> totalled(Order order) {
		if (!order.status().equals("PAID") || order.total().signum() <= 0) {
			return List.of();
		}
		BigDecimal goods = BigDecimal.ZERO;
		for (Line line : order.lines()) {
			goods = goods.add(line.price().multiply(BigDecimal.valueOf(line.quantity())));
		}
		return List.of(new Totalled(order.id(), order.customer(), order.placedAt(), order.status(), order.currency(),
				order.total(), order.address(), order.lines(), order.total().multiply(TAX), goods));
	}

	/** Numbers the lines of all orders in turn, three for each. */
	public static String lineJson(int number) {
		return "{\"order\":" + number / 3 + ",\"line\":" + Orders.line(number / 3 + number % 3) + "}";
	}

	public static List<OrderLine> lines(Lines order) {
		return order.lines().stream().map((line) -> new OrderLine(order.id(), line)).toList();
	}

	public static String buyerJson(String customer) {
		return "{\"name\":\"Customer " + customer + "\",\"tier\":\"gold\"}";
	}

	public static Buyer buyer(String customer) {
		return new Buyer("Customer " + customer, "gold");
	}

	public static String enrichedJson(int n) {
		return with(n, "\"buyer\":" + buyerJson(Orders.customer(n)));
	}

	public static Enriched enriched(Order order, Buyer buyer) {
		return new Enriched(order.id(), order.customer(), order.placedAt(), order.status(), order.currency(),
				order.total(), order.address(), order.lines(), buyer);
	}

	private static long cents(int n) {
		return Long.parseLong(Orders.amount(n).replace(".", ""));
	}

	private static String with(int n, String members) {
		String order = Orders.order(n);
		return order.substring(0, order.length() - 1) + "," + members + "}";
	}

	public record Totalled(long id, String customer, String placedAt, String status, String currency, BigDecimal total,
			Address address, List<Line> lines, BigDecimal gross, BigDecimal goods) {
	}

	public record Lines(long id, List<Line> lines) {
	}

	public record OrderLine(long order, Line line) {
	}

	public record Buyer(String name, String tier) {
	}

	public record Enriched(long id, String customer, String placedAt, String status, String currency, BigDecimal total,
			Address address, List<Line> lines, Buyer buyer) {
	}

}
