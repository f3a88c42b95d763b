package com.example.billing;

import dev.sluice.flow.RunResult;

import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
class BillingSchedule {

	private final Billing billing;

	private final Ledger ledger;

	BillingSchedule(Billing billing, Ledger ledger) {
		this.billing = billing;
		this.ledger = ledger;
	}

	@Scheduled(cron = "${billing.schedule}")
	void catchUp() {
		RunResult result;
		do {
			result = this.billing.billNext();
			this.ledger.bookNewInvoices();
		}
		while (result.read() > 0 && result.remaining() > 0);
	}

}
