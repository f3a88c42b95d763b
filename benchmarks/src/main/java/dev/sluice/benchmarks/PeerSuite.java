package dev.sluice.benchmarks;

import java.util.List;

import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Target.Measure;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.orders.Payment;
import dev.sluice.benchmarks.orders.SlowService;
import dev.sluice.benchmarks.peers.BareClients;
import dev.sluice.benchmarks.peers.Listener;
import dev.sluice.benchmarks.peers.ParallelConsumer;
import dev.sluice.benchmarks.peers.SpringBatch;
import dev.sluice.benchmarks.peers.Streams;
import dev.sluice.benchmarks.tasks.Application;
import dev.sluice.benchmarks.tasks.Networks;
import dev.sluice.benchmarks.tasks.Series;

import static dev.sluice.benchmarks.harness.Contender.onDefaults;
import static dev.sluice.benchmarks.harness.Contender.reference;
import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.atMost;
import static dev.sluice.benchmarks.harness.Target.bestTunedTime;
import static dev.sluice.benchmarks.harness.Target.figure;
import static dev.sluice.benchmarks.harness.Target.records;
import static dev.sluice.benchmarks.harness.Target.time;
import static dev.sluice.benchmarks.peers.Mapping.CLASSES;
import static dev.sluice.benchmarks.peers.Mapping.PAYMENTS;
import static dev.sluice.benchmarks.peers.Mapping.TREES;
import static dev.sluice.benchmarks.peers.Mapping.TYPED;
import static dev.sluice.benchmarks.peers.Tuning.DEFAULTS;
import static dev.sluice.benchmarks.peers.Tuning.TUNED;

/**
 * Sluice beside the libraries that a Spring team would use instead.
 */
final class PeerSuite {

	private static final Input MILLION = Input.of(1_000_000, Orders::order);

	private static final Work INVOICES = Work.toTopic(MILLION, Orders::invoice);

	private static final SpringBatch BATCH = new SpringBatch(DEFAULTS, true);

	private static final SpringBatch TUNED_BATCH = new SpringBatch(TUNED, true);

	private static final Streams STREAMS = new Streams(DEFAULTS, false);

	private static final Streams TUNED_STREAMS = new Streams(TUNED, false);

	private static final String AGAINST_BEST = "speed against the best tuned peer";

	private PeerSuite() {
	}

	static List<Workload> workloads() {
		return List.of(typed(), payments(), cold(), reshape(), small(), series(), slow(), async(false), async(true),
				exactlyOnce(), database(), TableSyncWorkload.create(), FileSuite.csvImport(), FileSuite.csvExport(),
				DatabaseSources.tableToTopic(), DatabaseSources.outboxBacklog(), DatabaseSources.outboxDelay());
	}

	private static Workload typed() {
		return new Workload("typed", "Typed: topic to object to object to topic", 3, 5, List.of(
				sluice("sluice", "Sluice", INVOICES, Networks.typed(false)),
				tuned("batch-tuned", "Spring Batch, tuned", INVOICES, TUNED_BATCH.toTopic(TYPED)),
				tuned("listener-tuned", "Batch listener, tuned", INVOICES, Listener.flushing(TUNED, TYPED)),
				tuned("listener-threads", "Batch listener, tuned, a consumer a core", INVOICES,
						Listener.pipelined(TYPED)),
				tuned("streams-tuned", "Kafka Streams, tuned", INVOICES, TUNED_STREAMS.toTopic(TYPED)).atMost(3),
				onDefaults("batch", "Spring Batch", INVOICES, BATCH.toTopic(TYPED)),
				onDefaults("listener", "Batch listener", INVOICES, Listener.flushing(DEFAULTS, TYPED)),
				onDefaults("streams", "Kafka Streams", INVOICES, STREAMS.toTopic(TYPED))),
				List.of(atLeast(2, AGAINST_BEST, bestTunedTime().over(time("sluice")))));
	}

	private static Workload payments() {
		Work work = Work.toTopic(Input.of(1_000_000, Payment::text), Payment::text);
		return new Workload("payments", "Typed, another class: a UUID, times, a double, a map and non-ASCII text", 3, 5,
				List.of(sluice("sluice", "Sluice", work, Networks.copy(Payment.class)),
						tuned("batch-tuned", "Spring Batch, tuned", work, TUNED_BATCH.toTopic(PAYMENTS)),
						tuned("listener-threads", "Batch listener, tuned, a consumer a core", work,
								Listener.pipelined(PAYMENTS))),
				List.of(atLeast(2, AGAINST_BEST, bestTunedTime().over(time("sluice")))));
	}

	private static Workload cold() {
		return new Workload("cold", "Typed, as a job's one run in a new JVM", 0, 3,
				List.of(sluice("sluice", "Sluice", INVOICES, Networks.typed(false)),
						tuned("batch-tuned", "Spring Batch, tuned", INVOICES, TUNED_BATCH.toTopic(TYPED)),
						tuned("listener-tuned", "Batch listener, tuned", INVOICES, Listener.flushing(TUNED, TYPED)),
						tuned("listener-threads", "Batch listener, tuned, a consumer a core", INVOICES,
								Listener.pipelined(TYPED))),
				List.of(atLeast(1.75, AGAINST_BEST, bestTunedTime().over(time("sluice")))), true);
	}

	private static Workload reshape() {
		Work work = Work.toTopic(MILLION, Orders::summary);
		return new Workload("reshape", "Reshape: copy four JSON fields and add one", 3, 5, List.of(
				sluice("sluice", "Sluice, from YAML", work, Application.stream("reshape")),
				reference("copy", "Bare clients, copying bytes", Work.toTopic(MILLION, Orders::order),
						BareClients.copyBytes()),
				reference("cut", "Bare clients, writing 80 bytes of each record unread",
						Work.toTopic(MILLION, (n) -> Orders.order(n).substring(0, 80)), BareClients.cutBytes(80)),
				tuned("batch-tuned", "Spring Batch, tuned", work, TUNED_BATCH.toTopic(CLASSES)),
				tuned("listener-tuned", "Batch listener, tuned", work, Listener.flushing(TUNED, CLASSES)),
				tuned("listener-threads", "Batch listener, tuned, a consumer a core", work,
						Listener.pipelined(CLASSES)),
				tuned("listener-trees", "Batch listener, tuned, with JSON trees", work, Listener.flushing(TUNED, TREES))
					.atMost(3),
				tuned("streams-tuned", "Kafka Streams, tuned", work, TUNED_STREAMS.toTopic(CLASSES)).atMost(3),
				onDefaults("listener", "Batch listener", work, Listener.flushing(DEFAULTS, CLASSES)),
				onDefaults("streams", "Kafka Streams", work, STREAMS.toTopic(CLASSES))),
				List.of(atLeast(0.9, "speed against a plain byte copy", time("copy").over(time("sluice")))));
	}

	private static Workload small() {
		Work work = Work.toTopic(Input.of(100, Orders::order), Orders::invoice);
		return new Workload("small", "Small run: 100 records, start to finish", 10, 21,
				List.of(sluice("sluice", "Sluice", work, Networks.typed(false)),
						reference("bare", "Bare clients that join a group", work, BareClients.toTopic(TYPED)),
						tuned("listener-tuned", "Batch listener, tuned", work, Listener.flushing(TUNED, TYPED)),
						tuned("batch-tuned", "Spring Batch, tuned: told the count, no group", work,
								TUNED_BATCH.toTopic(TYPED)),
						tuned("streams-tuned", "Kafka Streams, tuned", work, TUNED_STREAMS.toTopic(TYPED)).atMost(2),
						onDefaults("batch", "Spring Batch", work, new SpringBatch(DEFAULTS, false).toTopic(TYPED))
							.atMost(0),
						onDefaults("listener", "Batch listener", work, Listener.flushing(DEFAULTS, TYPED)),
						onDefaults("streams", "Kafka Streams", work, STREAMS.toTopic(TYPED))),
				List.of(atMost(1.1, "time against bare clients, with a tenth for noise",
						time("sluice").over(time("bare")))));
	}

	private static Workload series() {
		Work one = Work.toTopic(Input.of(100, Orders::order), Orders::invoice);
		Work many = Work.toTopic(Input.of(2000, Orders::order), Orders::invoice);
		Measure listener = time("listener-tuned").times(1000);
		return new Workload("series", "Small runs of a series: 20 runs of 100 records", 10, 21,
				List.of(sluice("arrivals", "Sluice, 100 new records before each run", many, Series::ofArrivals),
						sluice("backlog", "Sluice, a backlog with a limit of 100", many, Series::ofBacklog),
						tuned("listener-tuned", "Batch listener, tuned, started and stopped for 100 records", one,
								Listener.flushing(TUNED, TYPED))),
				List.of(atLeast(5, "a further run's speed against the tuned listener",
						listener.over(figure("arrivals", Series.FURTHER_RUN))),
						atLeast(5, "the same on a backlog", listener.over(figure("backlog", Series.FURTHER_RUN)))));
	}

	private static Workload slow() {
		int workers = 64;
		Work work = Work.toCalls(Input.of(100_000, Orders::order), String::valueOf);
		return new Workload("slow", "Slow step: 5 ms a record, blocking, order kept per key", 0, 3,
				List.of(sluice("sluice", "Sluice, 64 workers", work, Networks.slowStep(workers)),
						tuned("parallel-tuned", "parallel-consumer, tuned, 64 threads", work,
								new ParallelConsumer(TUNED, workers).blocking())
							.withKafka("3.9.1")
							.atMost(2),
						onDefaults("parallel", "parallel-consumer", work, new ParallelConsumer(DEFAULTS, 16).blocking())
							.withKafka("3.9.1")
							.atMost(0)),
				List.of(atLeast(0.95, "share of the ceiling of 12,800 records/s",
						records("sluice").times(SlowService.MILLIS / 1e3 / workers).over(time("sluice")))));
	}

	private static Workload async(boolean failing) {
		Work work = Work.toCalls(Input.of(300_000, Orders::order), String::valueOf);
		return new Workload(failing ? "async-retries" : "async",
				"Slow step: 5 ms a record, many at once, order kept per key"
						+ (failing ? ", 1% of the calls repeated" : ""),
				0, 3,
				List.of(sluice("sluice", "Sluice, mapAsync", work, Networks.asyncStep(failing)),
						tuned("parallel-threads", "parallel-consumer, tuned, 512 threads", work,
								new ParallelConsumer(TUNED, 512, failing).blocking())
							.withKafka("3.9.1"),
						tuned("parallel-reactor", "parallel-consumer, tuned, Reactor, 4,000 at once", work,
								new ParallelConsumer(TUNED, 4000, failing).reactive())
							.withKafka("3.9.1")),
				List.of(atLeast(2.5, "speed against parallel-consumer's best", bestTunedTime().over(time("sluice")))));
	}

	private static Workload exactlyOnce() {
		return new Workload("exactly-once", "Exactly once: typed, in transactions", 3, 5,
				List.of(sluice("sluice", "Sluice, transactional", INVOICES, Networks.typed(true)),
						reference("plain", "Sluice, not transactional", INVOICES, Networks.typed(false)),
						tuned("streams-tuned", "Kafka Streams, tuned", INVOICES,
								new Streams(TUNED, true).toTopic(TYPED))
							.atMost(3),
						onDefaults("streams", "Kafka Streams", INVOICES, new Streams(DEFAULTS, true).toTopic(TYPED))),
				List.of(atLeast(2, "speed against Kafka Streams", bestTunedTime().over(time("sluice"))),
						atLeast(0.85, "speed against Sluice's plain run", time("plain").over(time("sluice")))));
	}

	private static Workload database() {
		Work work = new Work(MILLION, Work.Output.TABLE, Orders::row);
		return new Workload("database", "Into PostgreSQL", 3, 5,
				List.of(sluice("sluice", "Sluice, exactly once", work, Networks::toTable),
						tuned("batch-tuned", "Spring Batch, tuned, reWriteBatchedInserts", work, TUNED_BATCH.toTable()),
						onDefaults("batch", "Spring Batch", work, BATCH.toTable()).atMost(1)),
				List.of(atLeast(2, "speed against tuned Spring Batch", bestTunedTime().over(time("sluice")))));
	}

}
