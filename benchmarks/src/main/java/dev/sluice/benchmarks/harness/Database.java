package dev.sluice.benchmarks.harness;

import java.util.UUID;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * Makes a new table of orders for each run, and reads it back.
 */
final class Database {

	private final String url;

	private final JdbcTemplate jdbc;

	Database(String url) {
		this.url = url;
		this.jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
	}

	String url() {
		return this.url;
	}

	String outputTable(String key) {
		String table = "benchmark_" + UUID.randomUUID().toString().substring(0, 8);
		this.jdbc.execute("create table " + table + " (id bigint not null, customer text not null,"
				+ " placed_at text not null, status text not null, currency text not null, total numeric(12, 2) not null,"
				+ " primary key (" + key + "))");
		return table;
	}

	void read(String table, Digest digest) {
		RowCallbackHandler each = (row) -> digest.add(row.getString(1), row.getString(2));
		this.jdbc.query("select customer, concat_ws(' ', id, placed_at, status, currency, total) from " + table
				+ " order by id", each);
	}

	void drop(String table) {
		this.jdbc.execute("drop table " + table);
	}

}
