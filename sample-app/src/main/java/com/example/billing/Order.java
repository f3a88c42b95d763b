package com.example.billing;

import java.math.BigDecimal;

import dev.sluice.flow.InvalidRowException;
import org.jspecify.annotations.Nullable;

public record Order(long id, String customer, String currency, BigDecimal total, boolean paid, @Nullable String card) {

	public Order {
		if (customer == null || currency == null || total == null) {
			throw new InvalidRowException("An order needs a customer, a currency and a total");
		}
	}

}
