package dev.sluice.docs;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;

import dev.sluice.flow.Destination;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Network;
import dev.sluice.flow.Source;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.LookupTable;

/** The examples of docs/enrich.md. */
class EnrichExamples {

	@Bean
	Network shipping(Source<Order> orders, LookupTable<Customer> customers, Destination<Shipment> shipments) {
		return orders.map((order) -> {
			Customer customer = customers.get(order.customerId())
				.orElseThrow(() -> new InvalidRowException("The order's customer is unknown"));
			return new Shipment(order.id(), customer.address());
		}).linkTo(shipments);
	}

	void withoutSpring(Map<String, Object> config) {
		KafkaSource<Customer> source = KafkaSource.builder(Customer.class).config(config).topic("customers").build();
		try (LookupTable<Customer> customers = LookupTable.of(source)) {
			customers.get("c-1").ifPresent(System.out::println);
		}
	}

	Network shipping(Source<Order> orders, JdbcClient jdbc, Destination<Shipment> shipments) {
		return orders.mapBatch(500, (rows) -> {
			Set<String> ids = rows.stream().map(Order::customerId).collect(Collectors.toSet());
			Map<String, String> addresses = jdbc.sql("select id, address from customers where id in (:ids)")
				.param("ids", ids)
				.query(Customer.class)
				.list()
				.stream()
				.collect(Collectors.toMap(Customer::id, Customer::address));
			return rows.stream().map((order) -> new Shipment(order.id(), addresses.get(order.customerId()))).toList();
		}).linkTo(shipments);
	}

	Network throttled(Source<Order> orders, Carrier carrier, Destination<Shipment> shipments) {
		return orders.throttle(100, Duration.ofSeconds(1)).map(carrier::book).linkTo(shipments).workers(8);
	}

	record Order(long id, String customerId) {
	}

	record Customer(String id, String address) {
	}

	record Shipment(long orderId, String address) {
	}

	interface Carrier {

		Shipment book(Order order);

	}

}
