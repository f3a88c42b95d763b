package dev.sluice.benchmarks.tasks;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.jdbc.core.JdbcTemplate;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.OrderTable;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;

/**
 * What every outbox is asked to do. Each order has a key of its own, because not every
 * outbox keeps the order of a key.
 */
public final class OutboxTasks {

	private static final int ORDERS_PER_TRANSACTION = 1000;

	private static final int WRITERS = 4;

	private OutboxTasks() {
	}

	/** Times the publishing of orders that were committed while the relay stood still. */
	public static Task backlog(Factory factory) {
		return (trial) -> {
			try (HikariDataSource pool = OrderTable.pool(trial.job(), true);
					Publisher outbox = factory.open(trial.job(), pool)) {
				int records = (int) trial.job().records();
				for (int n = 0; n < records; n += ORDERS_PER_TRANSACTION) {
					outbox.commit(IntStream.range(n, Math.min(records, n + ORDERS_PER_TRANSACTION))
						.mapToObj(OutboxTasks::order)
						.toList());
				}
				// Autovacuum, which is off here, would have done this while the backlog
				// grew.
				new JdbcTemplate(pool).execute("analyze");
				trial.startClockWhenQuiet();
				outbox.publishBacklog();
				trial.stopClock();
			}
		};
	}

	/** Measures from the start of an order's transaction to a read_committed consumer. */
	public static Task delay(Factory factory) {
		return (trial) -> {
			// The job's own output topic has to stay empty.
			Job given = trial.job();
			Job job = new Job(given.servers(), "", given.ends(), given.output() + "-out", given.group(),
					given.jdbcUrl());
			try (Admin admin = Admin.create(job.connection())) {
				admin.createTopics(List.of(new NewTopic(job.output(), 6, (short) 1))).all().get();
			}
			try (HikariDataSource pool = OrderTable.pool(job, true); Publisher outbox = factory.open(job, pool)) {
				outbox.start();
				Latency.measure(trial, job, WRITERS, (n) -> outbox.commit(List.of(order(n))), Orders::order);
			}
		};
	}

	private static Order order(int n) {
		// A static codec would be built in every contender's JVM, and warm up cold runs.
		JsonCodec<Order> orders = JsonMapping.standard().codec(Order.class);
		return Objects.requireNonNull(orders.read(Orders.order(n).getBytes(StandardCharsets.UTF_8)));
	}

	public static String keyOf(Order order) {
		return Latency.KEY_PREFIX + order.id();
	}

	/** An outbox whose relay has not started. */
	public interface Publisher extends AutoCloseable {

		/** Adds orders in one transaction. */
		void commit(List<Order> orders);

		/** Starts the relay. */
		void start();

		/** Returns when all orders are in Kafka, and none would be sent again. */
		void publishBacklog() throws InterruptedException;

		@Override
		void close();

	}

	@FunctionalInterface
	public interface Factory {

		Publisher open(Job job, DataSource pool);

	}

}
