package com.example.billing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

import dev.sluice.flow.InvalidRowException;

/**
 * What billing needs of the rates. A test can give it a lambda, and so needs no broker.
 */
@FunctionalInterface
public interface ExchangeRates {

	Optional<Rate> find(String currency);

	default BigDecimal toEuros(BigDecimal amount, String currency) {
		Rate rate = find(currency)
			.orElseThrow(() -> new InvalidRowException("The order's currency has no exchange rate"));
		return amount.multiply(rate.euros()).setScale(2, RoundingMode.HALF_EVEN);
	}

}
