package com.example.shop;

import java.util.Objects;

import org.springframework.core.env.Environment;

/** Adds the tax of the order's country. */
public class Pricing {

	private final Environment environment;

	Pricing(Environment environment) {
		this.environment = environment;
	}

	Invoice invoice(Order order) {
		Integer rate = this.environment.getProperty("tax." + order.country(), Integer.class);
		int percent = Objects.requireNonNull(rate, "No tax rate for " + order.country());
		return new Invoice(order.id(), order.cents() * (100 + percent) / 100);
	}

}
