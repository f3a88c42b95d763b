package com.example.billing;

import org.springframework.stereotype.Service;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.Source;

/**
 * Issues exactly one invoice for each paid order. An order that cannot be billed becomes
 * a dead letter, and holds up no other.
 */
@Service
public class Billing {

	private final Network network;

	private final RateBoard rates;

	Billing(Source<Order> orders, Destination<Invoice> invoices, RateBoard rates) {
		this.rates = rates;
		this.network = invoicing(orders, invoices, rates).onError(ErrorPolicy.deadLetter())
			.require(Delivery.EXACTLY_ONCE);
	}

	static Network invoicing(Source<Order> orders, Destination<Invoice> invoices, ExchangeRates rates) {
		return orders.filter(Order::paid)
			.map((order) -> new Invoice(order.id(), order.customer(), rates.toEuros(order.total(), order.currency())))
			.linkTo(invoices);
	}

	/** Bills the next orders, up to the source's limit, in one transaction. */
	public RunResult billNext() {
		this.rates.publishFirstRates();
		return this.network.execute();
	}

	/** Tries the dead letters again, once their cause is fixed. */
	public RunResult replay() {
		return this.network.replay();
	}

}
