package com.example.billing;

import dev.sluice.flow.RunResult;

import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
class BillingSchedule {

	private final Billing billing;

	BillingSchedule(Billing billing) {
		this.billing = billing;
	}

	@Scheduled(cron = "${billing.schedule}")
	void catchUp() {
		RunResult result;
		do {
			result = this.billing.billNext();
		}
		while (result.read() > 0 && result.remaining() > 0);
	}

}
