package dev.sluice.benchmarks.peers;

import java.math.BigDecimal;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.benchmarks.orders.Invoice;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.Payment;

/**
 * What a peer does to each record.
 *
 * @param <I> what it reads
 * @param <O> what it writes
 * @param from the class that it reads
 * @param to the class that it writes
 * @param function makes one of the other
 * @param key gives the input's key again, for a peer that does not pass keys on
 */
public record Mapping<I, O>(Class<I> from, Class<O> to, Function<I, O> function, Function<O, String> key) {

	public static final Mapping<Order, Invoice> TYPED = new Mapping<>(Order.class, Invoice.class, Invoice::of,
			Invoice::customer);

	public static final Mapping<Payment, Payment> PAYMENTS = new Mapping<>(Payment.class, Payment.class,
			Function.identity(), Payment::customer);

	/** Reshapes through classes written for the purpose, so Jackson skips the rest. */
	public static final Mapping<Wanted, Summary> CLASSES = new Mapping<>(Wanted.class, Summary.class,
			(order) -> new Summary(order.id(), order.customer(), order.total(), order.address().city(), "shop"),
			Summary::customer);

	/** Reshapes with no knowledge of the fields' types, as Sluice does. */
	public static final Mapping<JsonNode, ObjectNode> TREES = new Mapping<>(JsonNode.class, ObjectNode.class,
			Mapping::reshape, (summary) -> summary.get("customer").asText());

	private static ObjectNode reshape(JsonNode order) {
		ObjectNode summary = JsonNodeFactory.instance.objectNode();
		summary.set("order", order.get("id"));
		summary.set("customer", order.get("customer"));
		summary.set("total", order.get("total"));
		summary.set("city", order.path("address").get("city"));
		return summary.put("origin", "shop");
	}

	public record Wanted(long id, String customer, BigDecimal total, Place address) {
	}

	public record Place(String city) {
	}

	public record Summary(long order, String customer, BigDecimal total, String city, String origin) {
	}

}
