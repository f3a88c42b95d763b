package dev.sluice.benchmarks.orders;

import java.math.BigDecimal;

/**
 * An order as one line of a CSV file.
 */
public record FlatOrder(long id, String customer, String placedAt, String status, String currency, BigDecimal total,
		String street, String city, int items) {

	public static final String HEADER = "id,customer,placedAt,status,currency,total,street,city,items";

	/** The text of an order's line, put together without a CSV library. */
	public static String csv(int n) {
		return n + "," + Orders.customer(n) + "," + Orders.placedAt(n) + ",PAID,EUR," + Orders.amount(n) + ","
				+ (n % 200 + 1) + " Harbour Street," + Orders.city(n) + "," + Orders.quantity(n);
	}

	public static String json(int n) {
		return "{\"id\":" + n + ",\"customer\":\"" + Orders.customer(n) + "\",\"placedAt\":\"" + Orders.placedAt(n)
				+ "\",\"status\":\"PAID\",\"currency\":\"EUR\",\"total\":" + Orders.amount(n) + ",\"street\":\""
				+ (n % 200 + 1) + " Harbour Street\",\"city\":\"" + Orders.city(n) + "\",\"items\":"
				+ Orders.quantity(n) + "}";
	}

}
