package dev.sluice.benchmarks.orders;

import java.sql.SQLException;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.benchmarks.harness.Job;

/**
 * The database as every contender gets it.
 */
public final class OrderTable {

	private OrderTable() {
	}

	/** Gives a connected pool, as a running application has one. */
	public static HikariDataSource pool(Job job, boolean reWriteBatchedInserts) throws SQLException {
		HikariDataSource pool = new HikariDataSource();
		pool.setJdbcUrl(job.jdbcUrl());
		pool.setMinimumIdle(2);
		pool.addDataSourceProperty("reWriteBatchedInserts", String.valueOf(reWriteBatchedInserts));
		pool.getConnection().close();
		return pool;
	}

	public static String insert(Job job) {
		return "insert into " + job.output() + " (id, customer, placed_at, status, currency, total)"
				+ " values (:id, :customer, :placedAt, :status, :currency, :total)";
	}

}
