package dev.sluice.benchmarks.orders;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;

import javax.sql.DataSource;

import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;
import org.springframework.jdbc.core.JdbcTemplate;

import dev.sluice.benchmarks.harness.Job;

/**
 * An order as a row of a table.
 */
public record OrderRow(long id, String customer, String placedAt, String status, String currency, BigDecimal total) {

	/**
	 * Fills a table with the job's orders unless an earlier run has, and gives its name.
	 */
	public static String fill(DataSource dataSource, Job job) throws SQLException {
		String table = "benchmark_orders_" + job.records();
		JdbcTemplate jdbc = new JdbcTemplate(dataSource);
		if (jdbc.queryForObject("select to_regclass(?)::text", String.class, table) == null) {
			jdbc.execute("create table " + table
					+ " (id bigserial primary key, customer text not null, placed_at text not null,"
					+ " status text not null, currency text not null, total numeric(12, 2) not null)");
			try (Connection connection = dataSource.getConnection();
					PrintWriter copy = new PrintWriter(new PGCopyOutputStream(connection.unwrap(PGConnection.class),
							"copy " + table + " from stdin"), false, StandardCharsets.UTF_8)) {
				for (int n = 0; n < job.records(); n++) {
					copy.print(n + "\t" + Orders.customer(n) + "\t" + Orders.placedAt(n) + "\tPAID\tEUR\t"
							+ Orders.amount(n) + "\n");
				}
			}
			jdbc.execute("vacuum analyze " + table);
		}
		return table;
	}

}
