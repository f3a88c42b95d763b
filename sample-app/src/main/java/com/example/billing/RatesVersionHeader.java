package com.example.billing;

import java.nio.charset.StandardCharsets;
import java.util.Map;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;

import org.springframework.stereotype.Component;

/**
 * Notes on each invoice which rates were in force when it was sent. As a bean it can have
 * dependencies, and it reaches each producer of invoices and no other.
 */
@Component
class RatesVersionHeader implements ProducerInterceptor<String, Invoice> {

	private final ExchangeRates rates;

	RatesVersionHeader(ExchangeRates rates) {
		this.rates = rates;
	}

	@Override
	public ProducerRecord<String, Invoice> onSend(ProducerRecord<String, Invoice> record) {
		record.headers().add("rates-version", String.valueOf(this.rates.version()).getBytes(StandardCharsets.UTF_8));
		return record;
	}

	@Override
	public void configure(Map<String, ?> settings) {
	}

	@Override
	public void close() {
	}

}
