package com.example.billing;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

import org.junit.jupiter.api.Test;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;

import static com.example.billing.TestOrders.paid;
import static com.example.billing.TestOrders.unpaid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The steps alone, with no broker and no Spring.
 */
class InvoicingTests {

	private static final ExchangeRates RATES = (currency) -> Optional.of(new Rate("USD", new BigDecimal("0.90")))
		.filter((rate) -> rate.currency().equals(currency));

	@Test
	void onlyPaidOrdersAreInvoicedAndInEuros() {
		MemorySource<Order> orders = MemorySource.of(List.of(paid(1, "100", "USD"), unpaid(2)));
		MemoryDestination<Invoice> invoices = new MemoryDestination<>();

		Billing.invoicing(orders, invoices, RATES).execute();

		assertThat(invoices.rows()).containsExactly(new Invoice(1, "c-1", new BigDecimal("90.00")));
	}

	@Test
	void anOrderInAnUnknownCurrencyIsABadRecord() {
		Network network = Billing.invoicing(MemorySource.of(List.of(paid(1, "100", "CHF"))), new MemoryDestination<>(),
				RATES);

		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContaining("no exchange rate");
	}

}
