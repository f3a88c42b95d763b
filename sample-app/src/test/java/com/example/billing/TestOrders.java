package com.example.billing;

import java.math.BigDecimal;

final class TestOrders {

	private TestOrders() {
	}

	static Order paid(long id, String total, String currency) {
		return new Order(id, "c-" + id, currency, new BigDecimal(total), true, "4111222233334444");
	}

	static Order unpaid(long id) {
		return new Order(id, "c-" + id, "EUR", BigDecimal.TEN, false, null);
	}

}
