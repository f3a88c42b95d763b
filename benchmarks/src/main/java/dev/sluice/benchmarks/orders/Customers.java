package dev.sluice.benchmarks.orders;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What the enriching workloads look up, and what must come of it. Each order has a row of
 * its own, under its id, so no lookup finds its row in the processor's cache.
 */
public final class Customers {

	private static final List<String> TIERS = List.of("gold", "silver", "bronze");

	private Customers() {
	}

	public static String row(int n) {
		return "{\"name\":\"Customer " + n + "\",\"tier\":\"" + tier(n) + "\"}";
	}

	public static String shipment(int n) {
		return "{\"order\":" + n + ",\"customer\":\"" + Orders.customer(n) + "\",\"tier\":\"" + tier(n) + "\"}";
	}

	/** Stands for one query, which takes a millisecond however many rows it finds. */
	public static List<Shipment> query(List<Order> orders) {
		LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
		return orders.stream().map((order) -> new Shipment(order.id(), order.customer(), tier(order.id()))).toList();
	}

	private static String tier(long n) {
		return TIERS.get((int) (n % TIERS.size()));
	}

	public record Customer(String name, String tier) {

		public Shipment ship(Order order) {
			return new Shipment(order.id(), order.customer(), this.tier);
		}

	}

	public record Shipment(long order, String customer, String tier) {
	}

}
