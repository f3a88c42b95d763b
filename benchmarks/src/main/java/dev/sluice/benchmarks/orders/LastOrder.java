package dev.sluice.benchmarks.orders;

import java.math.BigDecimal;
import java.util.SplittableRandom;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A customer's last order, as a row of a table whose key is the customer.
 */
public record LastOrder(String customer, long id, @JsonProperty("placed_at") String placedAt, String status,
		String currency, BigDecimal total) {

	public static final int CUSTOMERS = 100_000;

	/** Gives a record's value, or null for the one in ten that is a tombstone. */
	public static @Nullable String json(int n) {
		String row = row(n);
		return (row == null) ? null
				: ("{\"customer\":\"c-" + (n % CUSTOMERS) + "\",\"id\":%s,\"placed_at\":\"%s\",\"status\":\"%s\","
						+ "\"currency\":\"%s\",\"total\":%s}")
					.formatted((Object[]) row.split(" ", -1));
	}

	/** Gives the columns that a record leaves in the table, but for the customer. */
	public static @Nullable String row(int n) {
		return (new SplittableRandom(n).nextInt(10) == 0) ? null : Orders.row(n);
	}

}
