package dev.sluice.benchmarks;

import java.util.List;

import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.LastOrder;
import dev.sluice.benchmarks.peers.DebeziumSink;
import dev.sluice.benchmarks.peers.SpringBatchSync;
import dev.sluice.benchmarks.tasks.Networks;

import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.time;

/**
 * Keeping a PostgreSQL table in step with a topic.
 */
final class TableSyncWorkload {

	private TableSyncWorkload() {
	}

	static Workload create() {
		Work work = new Work(Input.of(1_000_000, LastOrder::json).withKeys(LastOrder.CUSTOMERS),
				Work.Output.SYNCED_TABLE, LastOrder::row);
		return new Workload("table-sync", "Table sync: upserts over 100,000 keys, 10% deletes", 2, 5,
				List.of(sluice("sluice", "Sluice, exactly once", work, Networks::syncTable),
						tuned("batch-tuned", "Spring Batch, tuned, reWriteBatchedInserts", work, SpringBatchSync::run),
						tuned("debezium-tuned", "Debezium's JDBC sink on Kafka Connect, tuned", work, DebeziumSink::run)
							.withKafka(DebeziumSink.KAFKA_VERSION)
							.atMost(2)),
				List.of(atLeast(2, "speed against tuned Spring Batch", time("batch-tuned").over(time("sluice"))),
						atLeast(3, "speed against Debezium's JDBC sink", time("debezium-tuned").over(time("sluice")))));
	}

}
