package com.example.billing;

import java.math.BigDecimal;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaSource;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/**
 * Keeps the invoices in the database. Rows and offsets commit together, so a plain insert
 * is enough; a second invoice for one order breaks the primary key and becomes a dead
 * letter.
 */
@Service
public class Ledger {

	private final Network network;

	private final JdbcClient jdbc;

	Ledger(KafkaSource<Invoice> issuedInvoices, JdbcDestination.Builder<Invoice> table, JdbcClient jdbc) {
		this.network = issuedInvoices
			.linkTo(table.sql("insert into invoices (order_id, customer, euros) values (:orderId, :customer, :euros)")
				.build())
			.onError(ErrorPolicy.deadLetter());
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
