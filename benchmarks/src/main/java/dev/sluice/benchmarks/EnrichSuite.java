package dev.sluice.benchmarks;

import java.util.List;

import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.Customers;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.peers.EnrichingListeners;
import dev.sluice.benchmarks.peers.Streams;
import dev.sluice.benchmarks.tasks.Application;
import dev.sluice.benchmarks.tasks.Enriching;

import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.bestTunedTime;
import static dev.sluice.benchmarks.harness.Target.time;
import static dev.sluice.benchmarks.peers.Tuning.TUNED;
import static dev.sluice.benchmarks.tasks.Enriching.withTable;

/**
 * Batch steps, throttles and lookup tables.
 */
final class EnrichSuite {

	/** A million rows in memory leave no contender room in the usual heap. */
	static final List<String> HEAP = List.of("--jvm=-Xms1g", "--jvm=-Xmx1g");

	/** The same as in streams-throttled.yml. */
	private static final long RATE = 50_000;

	private static final Work SHIPMENTS = Work.toTopic(Input.of(1_000_000, Orders::order), Customers::shipment);

	private static final String LISTENER = "Batch listener, tuned, a consumer a core";

	private EnrichSuite() {
	}

	static List<Workload> workloads() {
		return List.of(batches(), throttle(), lookup());
	}

	static boolean has(Workload workload) {
		return workloads().stream().anyMatch((own) -> own.name().equals(workload.name()));
	}

	private static Workload batches() {
		return new Workload("map-batch", "One query of 1 ms for each 500 rows (1 GB heap)", 3, 5,
				List.of(sluice("sluice", "Sluice, 4 workers", SHIPMENTS, Enriching.batches(4)),
						sluice("in-order", "Sluice, one call at a time", SHIPMENTS, Enriching.batches(1)),
						tuned("listener-threads", LISTENER, SHIPMENTS, EnrichingListeners.batches())),
				List.of(atLeast(1, "speed against the tuned listener", bestTunedTime().over(time("sluice")))));
	}

	private static Workload throttle() {
		Input input = Input.of(150_000, Orders::order);
		Work invoices = Work.toTopic(input, Orders::invoice);
		return new Workload("throttle", "Throttled to 50,000 records a second (1 GB heap)", 1, 3, List.of(
				sluice("sluice", "Sluice", invoices, Enriching.throttled(RATE)),
				sluice("yaml", "Sluice, from YAML", Work.toTopic(input, Orders::order),
						Application.stream("throttled")),
				tuned("listener-threads", LISTENER + ", a token bucket", invoices, EnrichingListeners.throttled(RATE))),
				List.of(atLeast(0.95, "speed against the tuned listener", bestTunedTime().over(time("sluice")))));
	}

	private static Workload lookup() {
		Streams streams = new Streams(TUNED, false);
		return new Workload("lookup-table",
				"A lookup for each record in a topic of as many keys, load included (1 GB heap)", 2, 3,
				List.of(sluice("sluice", "Sluice", SHIPMENTS, withTable(Enriching::lookUp)),
						sluice("yaml", "Sluice, from YAML", SHIPMENTS, withTable(Application.stream("table"))),
						tuned("streams-memory", "Kafka Streams, tuned, a global table in memory", SHIPMENTS,
								withTable(streams.joining(Enriching::tableOf, true))),
						tuned("streams-rocksdb", "Kafka Streams, tuned, a global table in RocksDB", SHIPMENTS,
								withTable(streams.joining(Enriching::tableOf, false)))
							.atMost(2)),
				List.of(atLeast(2, "speed against Kafka Streams", bestTunedTime().over(time("sluice"))),
						atLeast(2, "speed from YAML against Kafka Streams", bestTunedTime().over(time("yaml")))));
	}

}
