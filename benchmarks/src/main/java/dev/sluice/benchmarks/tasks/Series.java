package dev.sluice.benchmarks.tasks;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.IntConsumer;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.util.Assert;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Invoice;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Message;
import dev.sluice.flow.RunSeries;

/**
 * Small runs on kept clients. The figure is the median of all runs but the first.
 */
public final class Series {

	public static final String FURTHER_RUN = "each further run (ms)";

	private static final int RUN_SIZE = 100;

	private Series() {
	}

	/** Each run finds only its own records, which are written just before it. */
	@SuppressWarnings("FutureReturnValueIgnored") // Each run's count is checked.
	public static void ofArrivals(Trial trial) throws InterruptedException, ExecutionException {
		Job job = trial.job();
		MemoryDestination<byte[]> input = new MemoryDestination<>();
		Networks.source(job, byte[].class).build().linkTo(input).execute();
		List<Message<byte[]>> records = input.messages();
		String topic = job.output() + "-arrivals";
		Map<String, Object> settings = job.connection();
		// A new leader that refuses a first batch and takes the second never takes the
		// first.
		settings.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
		try (Admin admin = Admin.create(job.connection());
				KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(settings, new ByteArraySerializer(),
						new ByteArraySerializer())) {
			admin.createTopics(List.of(new NewTopic(topic, job.ends().size(), (short) 1))).all().get();
			time(trial, topic, (run) -> {
				records.subList(run * RUN_SIZE, (run + 1) * RUN_SIZE)
					.forEach((record) -> producer.send(new ProducerRecord<>(topic, record.keyBytes(), record.value())));
				producer.flush();
			});
			admin.deleteTopics(List.of(topic)).all().get();
		}
	}

	/** Each run takes the next records of a backlog. */
	public static void ofBacklog(Trial trial) {
		time(trial, trial.job().input(), (run) -> {
		});
	}

	private static void time(Trial trial, String topic, IntConsumer beforeRun) {
		Job job = trial.job();
		double[] millis = new double[(int) (job.records() / RUN_SIZE)];
		try (RunSeries runs = Networks.source(job, Order.class)
			.topic(topic)
			.limit(RUN_SIZE)
			.build()
			.map(Invoice::of)
			.linkTo(Networks.destination(job, Invoice.class).build())
			.open()) {
			for (int run = 0; run < millis.length; run++) {
				beforeRun.accept(run);
				long start = System.nanoTime();
				Assert.state(runs.execute().written() == RUN_SIZE, "A run has missed records");
				millis[run] = (System.nanoTime() - start) / 1e6;
			}
		}
		Arrays.sort(millis, 1, millis.length);
		trial.figure(FURTHER_RUN, millis[(1 + millis.length) / 2]);
	}

}
