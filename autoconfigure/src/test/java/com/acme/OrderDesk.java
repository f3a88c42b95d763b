package com.acme;

import java.math.BigDecimal;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

import dev.sluice.jdbc.Outbox;

@Service
class OrderDesk {

	private final JdbcClient jdbc;

	private final Outbox outbox;

	OrderDesk(JdbcClient jdbc, Outbox outbox) {
		this.jdbc = jdbc;
		this.outbox = outbox;
	}

	@Transactional
	public void place(long id, BigDecimal total) {
		this.outbox.add("placed-orders", id, new OrderPlaced(id, total));
		this.jdbc.sql("insert into orders (id, total) values (?, ?)").params(id, total).update();
	}

	record OrderPlaced(long id, BigDecimal total) {
	}

}
