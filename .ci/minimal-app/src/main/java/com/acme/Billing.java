package com.acme;

import dev.sluice.flow.RunResult;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class Billing {

	@Bean
	ApplicationRunner bill(KafkaSource<Order> orders, KafkaDestination<Invoice> invoices) {
		return (args) -> {
			RunResult result = orders.filter(Order::paid)
				.map((order) -> new Invoice(order.id(), order.total()))
				.linkTo(invoices)
				.execute();
			System.out.println(result.written() + " invoices written, " + result.remaining() + " orders left");
		};
	}

}
