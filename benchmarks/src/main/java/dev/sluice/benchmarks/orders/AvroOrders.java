package dev.sluice.benchmarks.orders;

import shop.avro.Address;
import shop.avro.Invoice;
import shop.avro.Line;
import shop.avro.Order;

/**
 * Orders and invoices as classes that Avro generated.
 */
public final class AvroOrders {

	private AvroOrders() {
	}

	public static Order order(int n) {
		var order = Orders.parsed(n);
		return new Order(order.id(), order.customer(), order.placedAt(), order.status(), order.currency(),
				order.total(), new Address(order.address().street(), order.address().city(), order.address().country()),
				order.lines().stream().map((line) -> new Line(line.sku(), line.quantity(), line.price())).toList());
	}

	public static Invoice invoice(Order order) {
		int items = 0;
		for (Line line : order.getLines()) {
			items += line.getQuantity();
		}
		return new Invoice(order.getId(), order.getCustomer(), order.getPlacedAt(), order.getAddress().getCountry(),
				order.getCurrency(), order.getTotal(), items);
	}

}
