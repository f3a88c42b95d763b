package dev.sluice.benchmarks.peers;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A consumer that joins a group and a producer, both with Sluice's settings, in a loop
 * with no error handling and one commit at the end. It shows what the machine allows.
 */
public final class BareClients {

	private BareClients() {
	}

	public static Task copyBytes() {
		return bytes(Function.identity());
	}

	/** Writes only each value's first bytes, and never looks at them. */
	public static Task cutBytes(int length) {
		return bytes((value) -> Arrays.copyOf(value, length));
	}

	private static Task bytes(Function<byte[], byte[]> function) {
		return (trial) -> move(trial.job(),
				new KafkaConsumer<>(Tuning.TUNED.consumer(trial.job()), new ByteArrayDeserializer(),
						new ByteArrayDeserializer()),
				new KafkaProducer<>(Tuning.TUNED.producer(trial.job()), new ByteArraySerializer(),
						new ByteArraySerializer()),
				function);
	}

	public static <I, O> Task toTopic(Mapping<I, O> mapping) {
		return (trial) -> move(trial.job(),
				new KafkaConsumer<>(Tuning.TUNED.consumer(trial.job()), new StringDeserializer(),
						Tuning.TUNED.deserializer(mapping.from())),
				new KafkaProducer<>(Tuning.TUNED.producer(trial.job()), new StringSerializer(),
						Tuning.TUNED.serializer(mapping.to())),
				mapping.function());
	}

	/** The same copy, by clients from Sluice's builders with plug-ins that do nothing. */
	public static Task copyBytesWithPlugIns() {
		return (trial) -> move(trial.job(),
				new KafkaConsumerBuilder<byte[], byte[]>(Tuning.TUNED.consumer(trial.job()))
					.withKeyDeserializer(new ByteArrayDeserializer())
					.withValueDeserializer(new ByteArrayDeserializer())
					.withInterceptor(new NoOp())
					.withMetricsReporter(new NoOp())
					.build(),
				new KafkaProducerBuilder<byte[], byte[]>(Tuning.TUNED.producer(trial.job()))
					.withKeySerializer(new ByteArraySerializer())
					.withValueSerializer(new ByteArraySerializer())
					.withInterceptor(new NoOp())
					.withMetricsReporter(new NoOp())
					.build(),
				Function.identity());
	}

	/** Fetches the whole input, and does nothing with it. */
	public static void fetchBytes(Trial trial) {
		try (Consumer<byte[], byte[]> consumer = new KafkaConsumer<>(Tuning.TUNED.consumer(trial.job()),
				new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
			consumer.subscribe(List.of(trial.job().input()));
			for (long left = trial.job().records(); left > 0;) {
				left -= consumer.poll(Duration.ofMillis(10)).count();
			}
			consumer.commitSync();
		}
	}

	/** Moves the whole input, and closes both clients. */
	@SuppressWarnings("FutureReturnValueIgnored") // The output is checked afterwards.
	private static <K, I, O> void move(Job job, Consumer<K, I> consumer, Producer<K, O> producer,
			Function<I, O> function) {
		try (consumer; producer) {
			consumer.subscribe(List.of(job.input()));
			long left = job.records();
			while (left > 0) {
				for (ConsumerRecord<K, I> record : consumer.poll(Duration.ofMillis(10))) {
					producer.send(new ProducerRecord<>(job.output(), record.key(), function.apply(record.value())));
					left--;
				}
			}
			producer.flush();
			consumer.commitSync();
		}
	}

}
