package dev.sluice.jdbc;

import java.time.Duration;
import java.util.function.UnaryOperator;

import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.flow.Network;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

/** One instance of an application with an outbox. */
record OutboxInstance(WatchedDataSource dataSource, Outbox outbox) {

	static OutboxInstance on(TestDatabase database) {
		return on(database, (builder) -> builder.pollInterval(Duration.ofMillis(50)));
	}

	static OutboxInstance on(TestDatabase database, UnaryOperator<Outbox.Builder> settings) {
		WatchedDataSource dataSource = new WatchedDataSource(database.dataSource());
		return new OutboxInstance(dataSource,
				settings.apply(Outbox.builder(dataSource).initializeSchema(InitializeSchema.ALWAYS)).build());
	}

	void inTransaction(Runnable work) {
		new TransactionTemplate(new DataSourceTransactionManager(this.dataSource))
			.executeWithoutResult((status) -> work.run());
	}

	/** Commits numbered rows under a few keys. */
	void add(String topic, int from, int to) {
		inTransaction(() -> Row.range(from, to).forEach((row) -> this.outbox.add(topic, row.n() % 5, row)));
	}

	Network relay() {
		return this.outbox.relay(TestCluster.shared().config());
	}

}
