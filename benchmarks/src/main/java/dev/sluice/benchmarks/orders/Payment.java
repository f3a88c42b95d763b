package dev.sluice.benchmarks.orders;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.UUID;

/**
 * A row with the types that an order lacks: an id, times, a double, a map, and text that
 * is not ASCII.
 */
public record Payment(UUID id, String customer, Instant paidAt, LocalDate dueOn, double rate, String note,
		Map<String, String> labels) {

	public static String text(int n) {
		return "{\"id\":\"" + new UUID(n * 0x9E3779B97F4A7C15L, n) + "\",\"customer\":\"" + Orders.customer(n)
				+ "\",\"paidAt\":\"" + Instant.ofEpochMilli(1_780_000_000_000L + n * 37L) + "\",\"dueOn\":\""
				+ LocalDate.ofEpochDay(20_000 + n % 999) + "\",\"rate\":" + (n % 9973 + 100) / 1000.0
				+ ",\"note\":\"Überweisung für \\\"Café São João\\\", Nr. " + n
				+ "\",\"labels\":{\"channel\":\"web\",\"till-" + n % 50 + "\":\"open\"}}";
	}

}
