package com.example.billing;

import java.math.BigDecimal;
import java.util.List;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.kafka.KafkaSource;

import static com.example.billing.TestOrders.paid;
import static com.example.billing.TestOrders.unpaid;
import static org.assertj.core.api.Assertions.assertThat;

@SpringBootTest(properties = { "billing.schedule=-", "sluice.stream-defaults.auto-start=false",
		"sluice.networks.outbox-relay.auto-start=false", "sluice.sources.orders.limit=3" })
@Import(LocalBroker.class)
class BillingTests {

	@Autowired
	OrderDesk desk;

	@Autowired
	Billing billing;

	@Autowired
	Ledger ledger;

	@Autowired
	RateBoard rates;

	@Autowired
	KafkaSource<Invoice> issuedInvoices;

	@Autowired
	Network outboxRelay;

	@Test
	void aPaidOrderIsBilledOnce() {
		this.desk.place(paid(1, "100", "USD"));
		this.outboxRelay.execute();

		assertThat(this.billing.billNext().delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		assertThat(this.billing.billNext().read()).isZero();

		assertThat(newInvoices().rows()).containsExactly(new Invoice(1, "c-1", new BigDecimal("90.00")));
	}

	@Test
	void anOrderWhoseTransactionRollsBackIsNeverPublished(@Autowired TransactionTemplate transaction) {
		transaction.executeWithoutResult((status) -> {
			this.desk.place(paid(2, "100", "USD"));
			status.setRollbackOnly();
		});

		assertThat(this.outboxRelay.execute().written()).isZero();
	}

	@Test
	void aRunStopsAtItsLimitAndTheNextGoesOn() {
		this.desk.importAll(MemorySource.of(List.of(unpaid(10), unpaid(11), unpaid(12), unpaid(13))));

		assertThat(this.billing.billNext()).extracting(RunResult::read, RunResult::remaining).containsExactly(3L, 1L);
		assertThat(this.billing.billNext()).extracting(RunResult::read, RunResult::remaining).containsExactly(1L, 0L);
	}

	@Test
	void anOrderWithoutARateIsBilledByAReplay() {
		this.desk.importAll(MemorySource.of(List.of(paid(20, "100", "CHF"), paid(21, "5", "EUR"))));
		assertThat(this.billing.billNext().deadLettered()).isOne();
		assertThat(newInvoices().rows()).extracting(Invoice::orderId).containsExactly(21L);

		this.rates.set(new Rate("CHF", new BigDecimal("1.05")));
		this.billing.replay();

		assertThat(newInvoices().rows()).containsExactly(new Invoice(20, "c-20", new BigDecimal("105.00")));
	}

	@Test
	void anInvoiceHasItsCustomerAsKeyAndNamesItsIssuer() {
		this.desk.place(paid(30, "1", "GBP"));
		this.outboxRelay.execute();
		this.billing.billNext();

		Message<Invoice> invoice = newInvoices().messages().get(0);
		assertThat(invoice.key()).isEqualTo("c-30");
		assertThat(invoice.header("issuer")).isEqualTo("billing");
	}

	@Test
	void theLedgerBooksOneInvoiceForAnOrderThatCameTwice() {
		Ledger.Balance before = this.ledger.balance();
		this.desk.importAll(MemorySource.of(List.of(paid(40, "7", "EUR"), paid(40, "7", "EUR"))));
		this.billing.billNext();

		assertThat(this.ledger.bookNewInvoices().deadLettered()).isOne();
		assertThat(this.ledger.balance().invoices()).isEqualTo(before.invoices() + 1);
		assertThat(this.ledger.balance().euros().subtract(before.euros())).isEqualByComparingTo("7");
	}

	@AfterEach
	void leaveNothingToTheNextTest() {
		newInvoices();
		this.ledger.bookNewInvoices();
	}

	private MemoryDestination<Invoice> newInvoices() {
		MemoryDestination<Invoice> invoices = new MemoryDestination<>();
		this.issuedInvoices.toBuilder().groupId("test").build().linkTo(invoices).execute();
		return invoices;
	}

}
