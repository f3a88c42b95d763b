package com.example.billing;

import java.nio.charset.StandardCharsets;
import java.util.Map;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * Notes on each invoice which application has issued it. As a bean it can have
 * dependencies, and it reaches each producer of invoices and no other.
 */
@Component
class IssuerHeader implements ProducerInterceptor<String, Invoice> {

	private final String issuer;

	IssuerHeader(Environment environment) {
		this.issuer = environment.getRequiredProperty("spring.application.name");
	}

	@Override
	public ProducerRecord<String, Invoice> onSend(ProducerRecord<String, Invoice> record) {
		record.headers().add("issuer", this.issuer.getBytes(StandardCharsets.UTF_8));
		return record;
	}

	@Override
	public void configure(Map<String, ?> settings) {
	}

	@Override
	public void close() {
	}

}
