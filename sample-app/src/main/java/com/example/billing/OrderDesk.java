package com.example.billing;

import dev.sluice.flow.RunResult;
import dev.sluice.flow.Source;
import dev.sluice.jdbc.Outbox;
import dev.sluice.kafka.KafkaDestination;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Takes orders in, one at a time or in bulk. The customer is their key.
 */
@Service
public class OrderDesk {

	private final JdbcClient jdbc;

	private final Outbox outbox;

	private final KafkaDestination<Order> orders;

	OrderDesk(JdbcClient jdbc, Outbox outbox, KafkaDestination<Order> importedOrders) {
		this.jdbc = jdbc;
		this.outbox = outbox;
		this.orders = importedOrders.toBuilder().key(Order::customer).build();
	}

	/**
	 * Saves the order. It is published once if the transaction commits, or else never.
	 */
	@Transactional
	public void place(Order order) {
		this.jdbc.sql("insert into orders (id, customer, currency, total) values (:id, :customer, :currency, :total)")
			.paramSource(order)
			.update();
		this.outbox.add(this.orders.topic(), order.customer(), order);
	}

	public RunResult importAll(Source<Order> source) {
		return source.linkTo(this.orders).named("import").execute();
	}

}
