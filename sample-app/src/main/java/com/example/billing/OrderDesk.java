package com.example.billing;

import java.util.concurrent.ExecutionException;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.Source;
import dev.sluice.kafka.KafkaDestination;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

import org.springframework.stereotype.Service;

/**
 * Takes orders in, one at a time or in bulk. The customer is their key.
 */
@Service
public class OrderDesk implements AutoCloseable {

	private final Producer<String, Order> producer;

	private final KafkaDestination<Order> orders;

	/** The builder holds the application's settings, and serializers for its types. */
	OrderDesk(KafkaProducerBuilder<String, Order> builder, KafkaDestination<Order> importedOrders) {
		this.producer = builder.withProperty("linger.ms", 0).build();
		this.orders = importedOrders.toBuilder().key(Order::customer).build();
	}

	/** Returns when the broker has the order. */
	public void place(Order order) throws InterruptedException, ExecutionException {
		this.producer.send(new ProducerRecord<>(this.orders.topic(), order.customer(), order)).get();
	}

	public RunResult importAll(Source<Order> source) {
		return source.linkTo(this.orders).named("import").execute();
	}

	@Override
	public void close() {
		this.producer.close();
	}

}
