package com.acme;

import dev.sluice.flow.RunResult;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Billing {

	public static void main(String[] args) {
		SpringApplication.run(Billing.class, args);
	}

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
