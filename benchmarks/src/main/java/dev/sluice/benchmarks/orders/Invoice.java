package dev.sluice.benchmarks.orders;

import java.math.BigDecimal;

/**
 * What the typed workloads make of an order.
 */
public record Invoice(long order, String customer, String issuedAt, String country, String currency, BigDecimal total,
		int items) {

	public static Invoice of(Order order) {
		int items = 0;
		for (Order.Line line : order.lines()) {
			items += line.quantity();
		}
		return new Invoice(order.id(), order.customer(), order.placedAt(), order.address().country(), order.currency(),
				order.total(), items);
	}

}
