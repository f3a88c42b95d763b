package com.example.billing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

import dev.sluice.flow.InvalidRowException;

import org.springframework.stereotype.Component;

@Component
public class ExchangeRates {

	private final Map<String, BigDecimal> rates = new ConcurrentHashMap<>(
			Map.of("EUR", BigDecimal.ONE, "USD", new BigDecimal("0.90"), "GBP", new BigDecimal("1.15")));

	private final AtomicInteger version = new AtomicInteger(1);

	public BigDecimal toEuros(BigDecimal amount, String currency) {
		BigDecimal rate = this.rates.get(currency);
		if (rate == null) {
			throw new InvalidRowException("The order's currency has no exchange rate");
		}
		return amount.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
	}

	public void set(String currency, BigDecimal rate) {
		this.rates.put(currency, rate);
		this.version.incrementAndGet();
	}

	/** Goes up with each change. */
	public int version() {
		return this.version.get();
	}

}
