package dev.sluice.benchmarks;

import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;

import dev.sluice.benchmarks.harness.Contender;
import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.OrderRow;
import dev.sluice.benchmarks.orders.OrderTable;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.peers.DebeziumEmbedded;
import dev.sluice.benchmarks.peers.DebeziumSink;
import dev.sluice.benchmarks.peers.Modulith;
import dev.sluice.benchmarks.peers.SpringBatch;
import dev.sluice.benchmarks.peers.Tuning;
import dev.sluice.benchmarks.tasks.Latency;
import dev.sluice.benchmarks.tasks.OutboxTasks;
import dev.sluice.benchmarks.tasks.SluiceOutbox;
import dev.sluice.flow.Delivery;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.kafka.KafkaDestination;

import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.atMost;
import static dev.sluice.benchmarks.harness.Target.figure;
import static dev.sluice.benchmarks.harness.Target.time;

/**
 * The workloads that go from PostgreSQL to a topic.
 */
final class DatabaseSources {

	private DatabaseSources() {
	}

	static Workload tableToTopic() {
		Work work = work(1_000_000, Input.KEYS, Orders::rowJson);
		return new Workload("table-source", "From a table to a topic", 3, 5,
				List.of(sluice("sluice", "Sluice, exactly once", work, DatabaseSources::export),
						tuned("batch-tuned", "Spring Batch's paging reader, tuned", work,
								new SpringBatch(Tuning.TUNED, true).fromTable())),
				List.of(atLeast(2, "speed against tuned Spring Batch", time("batch-tuned").over(time("sluice")))));
	}

	private static void export(Trial trial) throws SQLException {
		Job job = trial.job();
		try (HikariDataSource pool = OrderTable.pool(job, false)) {
			String table = OrderRow.fill(pool, job);
			trial.startClock();
			JdbcSource.builder(pool, OrderRow.class)
				.query("select * from " + table)
				.orderBy("id")
				.key("customer")
				.groupId(job.group())
				.build()
				.linkTo(KafkaDestination.builder(OrderRow.class)
					.config(job.connection())
					.topic(job.output())
					.transactional(true)
					.build())
				.require(Delivery.EXACTLY_ONCE)
				.execute();
			trial.stopClock();
		}
	}

	static Workload outboxBacklog() {
		Work work = work(50_000, Integer.MAX_VALUE, Orders::order);
		return new Workload("outbox", "An outbox's backlog", 1, 3, List.of(
				sluice("sluice", "Sluice, exactly once", work, OutboxTasks.backlog(SluiceOutbox::new)),
				tuned("modulith", "Spring Modulith, tuned", work, OutboxTasks.backlog(DatabaseSources::modulith))
					.atMost(2),
				debezium(work, OutboxTasks.backlog(DebeziumEmbedded::new))),
				List.of(atLeast(3, "speed against Spring Modulith", time("modulith").over(time("sluice"))),
						atLeast(1, "speed against Debezium's embedded engine", time("debezium").over(time("sluice")))));
	}

	static Workload outboxDelay() {
		Work work = work(0, 1, Orders::order);
		return new Workload("outbox-delay", "An outbox's delay at 1,000 transactions a second", 0, 0,
				List.of(sluice("sluice", "Sluice, exactly once", work, OutboxTasks.delay(SluiceOutbox::new)),
						tuned("modulith", "Spring Modulith, tuned", work, OutboxTasks.delay(DatabaseSources::modulith)),
						debezium(work, OutboxTasks.delay(DebeziumEmbedded::new))),
				List.of(atMost(100, "99th percentile in ms", figure("sluice", Latency.P99))));
	}

	private static Contender debezium(Work work, Contender.Task task) {
		return tuned("debezium", "Debezium's embedded engine, tuned, at least once", work, task)
			.withKafka(DebeziumSink.KAFKA_VERSION);
	}

	// Only that contender's JVM has the classes, which a method reference would load.
	private static OutboxTasks.Publisher modulith(Job job, DataSource pool) {
		return Modulith.open(job, pool);
	}

	private static Work work(int records, int keys, IntFunction<String> json) {
		return new Work(Input.of(records, json).withKeys(keys), Work.Output.TOPIC_FROM_DATABASE, json);
	}

}
