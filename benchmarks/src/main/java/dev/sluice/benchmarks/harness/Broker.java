package dev.sluice.benchmarks.harness;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * The one broker, in its own JVM, with its log on tmpfs where there is room.
 */
final class Broker implements AutoCloseable {

	/** Kafka's own defaults, where the tests' broker has shorter ones. */
	private static final Map<String, String> SETTINGS = Map.ofEntries(
			Map.entry("group.initial.rebalance.delay.ms", "3000"), Map.entry("group.min.session.timeout.ms", "6000"),
			Map.entry("group.consumer.min.session.timeout.ms", "45000"),
			Map.entry("group.consumer.session.timeout.ms", "45000"),
			Map.entry("group.consumer.min.heartbeat.interval.ms", "5000"),
			Map.entry("group.consumer.heartbeat.interval.ms", "5000"),
			Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "10000"),
			Map.entry("broker.heartbeat.interval.ms", "2000"), Map.entry("broker.session.timeout.ms", "9000"),
			Map.entry("log.index.size.max.bytes", "10485760"),
			// Not defaults: a checked output gives its memory back before the next run.
			Map.entry("log.segment.delete.delay.ms", "1"), Map.entry("log.initial.task.delay.ms", "1"));

	private final TestCluster cluster = new TestCluster(1, ChildJvm.ownClassPath(), List.of("-Xms1g", "-Xmx1g"),
			SETTINGS);

	/** Warms the broker up, so that whoever comes first does not pay for that. */
	Broker() {
		String topic = fill(Input.of(300_000, (number) -> "x".repeat(300)));
		read(topic, (record) -> {
		});
		delete(topic);
		this.cluster.committed("warm-up");
		try (KafkaProducer<byte[], byte[]> producer = this.cluster.producer("transactional.id", "warm-up")) {
			producer.initTransactions();
		}
	}

	String servers() {
		return this.cluster.bootstrapServers();
	}

	String fill(Input input) {
		String topic = this.cluster.topic(input.partitions());
		try (KafkaProducer<byte[], byte[]> producer = this.cluster.producer("batch.size", 64 << 10, "linger.ms", 100,
				"compression.type", input.compression())) {
			for (int number = 0; number < input.records(); number++) {
				String value = input.value().apply(number);
				@SuppressWarnings("unused") // The end offsets below tell of a failure.
				var sent = producer.send(new ProducerRecord<>(topic, TestCluster.bytes(input.key(number)),
						(value != null) ? value.getBytes(input.charset()) : null));
			}
		}
		if (ends(topic).stream().mapToLong(Long::longValue).sum() != input.records()) {
			throw new IllegalStateException("The broker did not take the whole input.");
		}
		return topic;
	}

	/** Its records carry the time of their arrival. */
	String outputTopic(int partitions) {
		return this.cluster.topic(TestCluster.uniqueName(), partitions,
				Map.of("message.timestamp.type", "LogAppendTime"));
	}

	List<Long> ends(String topic) {
		return this.cluster.endOffsets(topic)
			.entrySet()
			.stream()
			.sorted(Comparator.comparingInt((end) -> end.getKey().partition()))
			.map(Map.Entry::getValue)
			.toList();
	}

	long lag(Job job) {
		return this.cluster.lag(job.group(), job.input());
	}

	/** Hands over each committed record, and keeps none. */
	void read(String topic, Consumer<ConsumerRecord<String, byte[]>> reader) {
		try (KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(this.cluster.config("isolation.level",
				"read_committed", "fetch.max.wait.ms", 5, "max.poll.records", 10_000, "receive.buffer.bytes", -1),
				new StringDeserializer(), new ByteArrayDeserializer())) {
			Map<TopicPartition, Long> ends = this.cluster.endOffsets(topic);
			consumer.assign(ends.keySet());
			consumer.seekToBeginning(ends.keySet());
			while (ends.entrySet().stream().anyMatch((end) -> consumer.position(end.getKey()) < end.getValue())) {
				consumer.poll(Duration.ofMillis(10)).forEach(reader);
			}
		}
	}

	void delete(String topic) {
		TestCluster.get(this.cluster.admin().deleteTopics(List.of(topic)).all());
	}

	@Override
	public void close() {
		this.cluster.close();
	}

}
