package com.example.billing;

import java.math.BigDecimal;

import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/**
 * The invoices in the database.
 */
@Service
public class Ledger {

	private final Network network;

	private final JdbcClient jdbc;

	Ledger(Network booking, JdbcClient jdbc) {
		this.network = booking;
		this.jdbc = jdbc;
	}

	public RunResult bookNewInvoices() {
		return this.network.execute();
	}

	public Balance balance() {
		return this.jdbc.sql("select count(*) as invoices, coalesce(sum(euros), 0) as euros from invoices")
			.query(Balance.class)
			.single();
	}

	public record Balance(long invoices, BigDecimal euros) {
	}

}
