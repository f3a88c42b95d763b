package com.acme;

import java.math.BigDecimal;

import org.springframework.boot.CommandLineRunner;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

@Component
class FirstOrders implements CommandLineRunner {

	private final OrderDesk desk;

	FirstOrders(OrderDesk desk) {
		this.desk = desk;
	}

	@Override
	public void run(String... args) {
		for (long id : new long[] { 1, 1, 2 }) {
			try {
				this.desk.place(id, new BigDecimal("9.90"));
			}
			catch (DuplicateKeyException ex) {
				System.out.println("Order " + id + " was rolled back");
			}
		}
	}

}
