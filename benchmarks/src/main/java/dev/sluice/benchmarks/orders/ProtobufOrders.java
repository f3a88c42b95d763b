package dev.sluice.benchmarks.orders;

import java.util.regex.Pattern;

import shop.proto.Address;
import shop.proto.Invoice;
import shop.proto.Line;
import shop.proto.Order;

/**
 * Orders and invoices as classes that protoc generated.
 */
public final class ProtobufOrders {

	private static final Pattern AMOUNT = Pattern.compile("(total|price)\":(\\d+)\\.(\\d+)");

	private ProtobufOrders() {
	}

	public static Order order(int n) {
		var order = Orders.parsed(n);
		Order.Builder message = Order.newBuilder()
			.setId(order.id())
			.setCustomer(order.customer())
			.setPlacedAt(order.placedAt())
			.setStatus(order.status())
			.setCurrency(order.currency())
			.setTotalCents(order.total().unscaledValue().longValue())
			.setAddress(Address.newBuilder()
				.setStreet(order.address().street())
				.setCity(order.address().city())
				.setCountry(order.address().country()));
		order.lines()
			.forEach((line) -> message.addLines(Line.newBuilder()
				.setSku(line.sku())
				.setQuantity(line.quantity())
				.setPriceCents(line.price().unscaledValue().longValue())));
		return message.build();
	}

	/** Returns the order as plain JSON, with the schema's names and amounts in cents. */
	public static String json(int n) {
		return AMOUNT.matcher(Orders.order(n)).replaceAll("$1_cents\":$2$3").replace("placedAt", "placed_at");
	}

	public static Invoice invoice(Order order) {
		int items = 0;
		for (Line line : order.getLinesList()) {
			items += line.getQuantity();
		}
		return Invoice.newBuilder()
			.setOrder(order.getId())
			.setCustomer(order.getCustomer())
			.setIssuedAt(order.getPlacedAt())
			.setCountry(order.getAddress().getCountry())
			.setCurrency(order.getCurrency())
			.setTotalCents(order.getTotalCents())
			.setItems(items)
			.build();
	}

}
