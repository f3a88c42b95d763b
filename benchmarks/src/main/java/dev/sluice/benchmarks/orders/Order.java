package dev.sluice.benchmarks.orders;

import java.math.BigDecimal;
import java.util.List;

/**
 * An order of about 360 bytes as JSON.
 */
public record Order(long id, String customer, String placedAt, String status, String currency, BigDecimal total,
		Address address, List<Line> lines) {

	public record Address(String street, String city, String country) {
	}

	public record Line(String sku, int quantity, BigDecimal price) {
	}

}
