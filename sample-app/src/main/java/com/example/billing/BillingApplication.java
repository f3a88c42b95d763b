package com.example.billing;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.scheduling.annotation.EnableScheduling;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaSource;

@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
public class BillingApplication {

	public static void main(String[] args) {
		SpringApplication.run(BillingApplication.class, args);
	}

	/**
	 * Books invoices in the database, when {@code sluice.networks.booking} says so. Rows
	 * and offsets commit together, so a plain insert is enough. A second invoice for one
	 * order breaks the primary key and becomes a dead letter.
	 */
	@Bean
	Network booking(KafkaSource<Invoice> issuedInvoices, JdbcDestination.Builder<Invoice> table) {
		return issuedInvoices
			.linkTo(table.sql("insert into invoices (order_id, customer, euros) values (:orderId, :customer, :euros)")
				.build())
			.onError(ErrorPolicy.deadLetter());
	}

	@Bean
	KafkaAdmin.NewTopics topics(@Value("${billing.prefix}") String prefix) {
		return new KafkaAdmin.NewTopics(TopicBuilder.name(prefix + "orders").partitions(3).build(),
				TopicBuilder.name(prefix + "invoices").partitions(3).build(),
				TopicBuilder.name(prefix + "rates").compact().build(),
				TopicBuilder.name(prefix + "analytics").partitions(3).build());
	}

}
