package dev.sluice.benchmarks.tasks;

import java.util.List;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.flow.Run;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.Outbox;

/**
 * Sluice's outbox on its defaults, in new tables.
 */
public final class SluiceOutbox implements OutboxTasks.Publisher {

	private final Job job;

	private final Outbox outbox;

	private final TransactionTemplate transaction;

	private @Nullable Run relay;

	public SluiceOutbox(Job job, DataSource pool) {
		new JdbcTemplate(pool).execute("drop table if exists benchmark_outbox, benchmark_outbox_relay");
		this.job = job;
		this.outbox = Outbox.builder(pool).table("benchmark_outbox").initializeSchema(InitializeSchema.ALWAYS).build();
		this.transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));
	}

	@Override
	public void commit(List<Order> orders) {
		this.transaction.executeWithoutResult((status) -> orders
			.forEach((order) -> this.outbox.add(this.job.output(), OutboxTasks.keyOf(order), order)));
	}

	@Override
	public void start() {
		this.relay = this.outbox.relay(this.job.connection()).start();
	}

	@Override
	public void publishBacklog() {
		this.outbox.relay(this.job.connection()).execute();
	}

	@Override
	public void close() {
		if (this.relay != null) {
			this.relay.close();
		}
	}

}
