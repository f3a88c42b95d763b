package com.example.billing;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.scheduling.annotation.EnableScheduling;

@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
public class BillingApplication {

	public static void main(String[] args) {
		SpringApplication.run(BillingApplication.class, args);
	}

	@Bean
	KafkaAdmin.NewTopics topics(@Value("${billing.prefix}") String prefix) {
		return new KafkaAdmin.NewTopics(TopicBuilder.name(prefix + "orders").partitions(3).build(),
				TopicBuilder.name(prefix + "invoices").partitions(3).build(),
				TopicBuilder.name(prefix + "analytics").partitions(3).build());
	}

}
