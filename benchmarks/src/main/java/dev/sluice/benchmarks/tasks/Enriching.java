package dev.sluice.benchmarks.tasks;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Customers;
import dev.sluice.benchmarks.orders.Customers.Customer;
import dev.sluice.benchmarks.orders.Customers.Shipment;
import dev.sluice.benchmarks.orders.Invoice;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.LookupTable;

/**
 * Networks with a batch step, a throttle or a lookup table.
 */
public final class Enriching {

	/** It shares no factor with any size, so it deals the rows out of order. */
	private static final long STRIDE = 15_485_863;

	private Enriching() {
	}

	public static Task batches(int workers) {
		return (trial) -> Networks.source(trial.job(), Order.class)
			.build()
			.mapBatch(500, Customers::query)
			.linkTo(Networks.destination(trial.job(), Shipment.class).build())
			.workers(workers)
			.execute();
	}

	public static Task throttled(long perSecond) {
		return (trial) -> Networks.source(trial.job(), Order.class)
			.build()
			.throttle(perSecond, Duration.ofSeconds(1))
			.map(Invoice::of)
			.linkTo(Networks.destination(trial.job(), Invoice.class).build())
			.execute();
	}

	public static void lookUp(Trial trial) {
		Job job = trial.job();
		try (LookupTable<Customer> customers = LookupTable
			.of(KafkaSource.builder(Customer.class).config(job.connection()).topic(tableOf(job)).build())) {
			Networks.source(job, Order.class)
				.build()
				.map((order) -> customers.get(order.id()).orElseThrow().ship(order))
				.linkTo(Networks.destination(job, Shipment.class).build())
				.execute();
		}
	}

	public static String tableOf(Job job) {
		return job.input() + "-table";
	}

	/**
	 * Fills the table's topic before the clock starts, unless a contender has done so.
	 */
	public static Task withTable(Task task) {
		return (trial) -> {
			fillTable(trial.job());
			trial.startClockWhenQuiet();
			task.run(trial);
		};
	}

	@SuppressWarnings("FutureReturnValueIgnored") // A missing row fails the run.
	private static void fillTable(Job job) throws InterruptedException, ExecutionException {
		try (Admin admin = Admin.create(job.connection())) {
			if (admin.listTopics().names().get().contains(tableOf(job))) {
				return;
			}
			NewTopic topic = new NewTopic(tableOf(job), job.ends().size(), (short) 1);
			admin.createTopics(List.of(topic.configs(Map.of("cleanup.policy", "compact")))).all().get();
		}
		Map<String, Object> settings = job.connection();
		settings.putAll(Map.of("batch.size", 64 << 10, "linger.ms", 100, "max.in.flight.requests.per.connection", 1));
		try (KafkaProducer<String, String> producer = new KafkaProducer<>(settings, new StringSerializer(),
				new StringSerializer())) {
			for (long i = 0; i < job.records(); i++) {
				int n = (int) (i * STRIDE % job.records());
				producer.send(new ProducerRecord<>(tableOf(job), String.valueOf(n), Customers.row(n)));
			}
		}
	}

}
