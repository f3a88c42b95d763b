package dev.sluice.benchmarks.tasks;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.util.Assert;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Orders;

/**
 * Feeds a stream 1,000 records a second. Each is timed from the moment when it was due to
 * be sent until a consumer has its result, so a stall anywhere counts in full.
 */
public final class Latency {

	public static final String P99 = "99th percentile (ms)";

	/** Comes before a record's number in its key. */
	public static final String KEY_PREFIX = "c-";

	private static final int WARM_UP = 10_000;

	private static final int RECORDS = WARM_UP + 10_000;

	private static final long GAP_NANOS = 1_000_000;

	private Latency() {
	}

	@SuppressWarnings("try") // The stream only has to be there.
	public static Task of(Function<Job, AutoCloseable> start) {
		return (trial) -> {
			// The job's output topic is empty, so it serves as the stream's input.
			Job given = trial.job();
			Job job = new Job(given.servers(), given.output(), given.ends(), given.output() + "-out", given.group(),
					"");
			try (Admin admin = Admin.create(job.connection())) {
				admin.createTopics(List.of(new NewTopic(job.output(), job.ends().size(), (short) 1))).all().get();
			}
			try (AutoCloseable stream = start.apply(job)) {
				Map<String, Object> settings = job.connection();
				settings.put("linger.ms", 0);
				try (KafkaProducer<String, String> producer = new KafkaProducer<>(settings, new StringSerializer(),
						new StringSerializer())) {
					measure(trial, job, 1, (n) -> send(producer, job, n), Orders::invoice);
				}
			}
		};
	}

	@SuppressWarnings("FutureReturnValueIgnored") // Each record's result is awaited.
	private static void send(KafkaProducer<String, String> producer, Job job, int n) {
		producer.send(new ProducerRecord<>(job.input(), KEY_PREFIX + n, Orders.order(n)));
	}

	/** Feeds records at the fixed rate from so many threads, and reports their delay. */
	public static void measure(Trial trial, Job job, int threads, IntConsumer send, IntFunction<String> expected) {
		long begin = System.nanoTime();
		List<CompletableFuture<Void>> feeding = IntStream.range(0, threads)
			.mapToObj((first) -> CompletableFuture.runAsync(() -> feed(first, threads, begin, send),
					(task) -> new Thread(task).start()))
			.toList();
		double[] millis = Arrays.stream(receive(job, begin, expected), WARM_UP, RECORDS).sorted().toArray();
		feeding.forEach(CompletableFuture::join);
		trial.figure("median (ms)", millis[millis.length / 2]);
		trial.figure(P99, millis[millis.length * 99 / 100]);
	}

	private static void feed(int first, int step, long begin, IntConsumer send) {
		for (int n = first; n < RECORDS; n += step) {
			long due = begin + n * GAP_NANOS;
			while (System.nanoTime() < due) {
				LockSupport.parkNanos(due - System.nanoTime());
			}
			send.accept(n);
		}
	}

	private static double[] receive(Job job, long begin, IntFunction<String> expected) {
		Map<String, Object> settings = job.connection();
		settings.put("isolation.level", "read_committed");
		double[] millis = new double[RECORDS];
		try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings, new StringDeserializer(),
				new StringDeserializer())) {
			consumer.assign(consumer.partitionsFor(job.output())
				.stream()
				.map((partition) -> new TopicPartition(job.output(), partition.partition()))
				.toList());
			consumer.seekToBeginning(List.of());
			int left = RECORDS;
			while (left > 0) {
				for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
					int n = Integer.parseInt(record.key().substring(KEY_PREFIX.length()));
					Assert.state(millis[n] == 0 && record.value().equals(expected.apply(n)), "A result is wrong");
					millis[n] = (System.nanoTime() - begin - n * GAP_NANOS) / 1e6;
					left--;
				}
			}
		}
		return millis;
	}

}
