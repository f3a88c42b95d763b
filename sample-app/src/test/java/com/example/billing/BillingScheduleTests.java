package com.example.billing;

import java.math.BigDecimal;
import java.time.Duration;

import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;

import static com.example.billing.TestOrders.paid;
import static org.awaitility.Awaitility.await;

@SpringBootTest(properties = { "billing.schedule=* * * * * *", "sluice.sources.orders.limit=1" })
@Import(LocalBroker.class)
@DirtiesContext
class BillingScheduleTests {

	@Test
	void ordersReachTheLedgerByThemselves(@Autowired OrderDesk desk, @Autowired Ledger ledger) {
		desk.place(paid(1, "100", "USD"));
		desk.place(paid(2, "10", "EUR"));

		await().atMost(Duration.ofMinutes(1))
			.until(ledger::balance, new Ledger.Balance(2, new BigDecimal("100.00"))::equals);
	}

}
