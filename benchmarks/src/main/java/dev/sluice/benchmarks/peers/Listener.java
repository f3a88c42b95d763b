package dev.sluice.benchmarks.peers;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchAcknowledgingMessageListener;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.support.TopicPartitionOffset;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;

/**
 * A spring-kafka batch listener that sends with a {@link KafkaTemplate}, and commits
 * nothing before its output is acknowledged. It is told how many records there are.
 */
public final class Listener {

	private Listener() {
	}

	/** One member of a group, which flushes after each poll. */
	public static <I, O> Task flushing(Tuning tuning, Mapping<I, O> mapping) {
		return (trial) -> {
			Job job = trial.job();
			Countdown left = new Countdown(job);
			try (Sender<O> sender = Sender.of(job, tuning, mapping.to())) {
				ContainerProperties properties = new ContainerProperties(job.input());
				properties.setMessageListener((BatchMessageListener<String, I>) (records) -> {
					CompletableFuture<Void> sent = send(records, mapping, sender.template());
					sender.template().flush();
					sent.join();
					left.subtract(records.size());
				});
				run(trial, container(job, tuning, mapping.from(), properties), left);
			}
		};
	}

	/**
	 * A consumer for each core, with partitions assigned by hand so that none waits for a
	 * rebalance. It never flushes, and acknowledges each poll once it and those before it
	 * are written. Its polls are small, as large ones on several threads keep the garbage
	 * collector busy.
	 */
	public static <I, O> Task pipelined(Mapping<I, O> mapping) {
		return pipelined(mapping.from(), mapping.to(), (records, template) -> send(records, mapping, template));
	}

	/** The same with several results for each record. */
	public static <I, O> Task splitting(Class<I> from, Class<O> to, Function<I, List<O>> function) {
		return pipelined(from, to, (records, template) -> {
			List<CompletableFuture<?>> sent = new ArrayList<>();
			for (ConsumerRecord<String, I> record : records) {
				function.apply(record.value()).forEach((row) -> sent.add(template.sendDefault(record.key(), row)));
			}
			return CompletableFuture.allOf(sent.toArray(CompletableFuture<?>[]::new));
		});
	}

	/** The same with any way to send the results of a poll. */
	public static <I, O> Task pipelined(Class<I> from, Class<O> to,
			BiFunction<List<ConsumerRecord<String, I>>, KafkaTemplate<String, O>, CompletableFuture<Void>> send) {
		return (trial) -> {
			Job job = trial.job();
			Countdown left = new Countdown(job);
			ThreadLocal<CompletableFuture<Void>> earlier = ThreadLocal
				.withInitial(() -> CompletableFuture.completedFuture(null));
			try (Sender<O> sender = Sender.of(job, Tuning.TUNED, to)) {
				ContainerProperties properties = new ContainerProperties(IntStream.range(0, job.ends().size())
					.mapToObj((partition) -> new TopicPartitionOffset(job.input(), partition))
					.toArray(TopicPartitionOffset[]::new));
				properties.setAckMode(ContainerProperties.AckMode.MANUAL);
				properties.setSyncCommits(false);
				properties.getKafkaConsumerProperties().setProperty(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "500");
				properties.setMessageListener((BatchAcknowledgingMessageListener<String, I>) (records, poll) -> earlier
					.set(earlier.get().runAfterBoth(send.apply(records, sender.template()), () -> {
						Objects.requireNonNull(poll).acknowledge();
						left.subtract(records.size());
					})));
				ConcurrentMessageListenerContainer<String, I> container = container(job, Tuning.TUNED, from,
						properties);
				container.setConcurrency(Math.min(Runtime.getRuntime().availableProcessors(), job.ends().size()));
				run(trial, container, left);
			}
		};
	}

	/** A plain listener on its defaults, which sends each record and waits for none. */
	@SuppressWarnings("FutureReturnValueIgnored") // That is the quickest that it can be.
	public static <I, O> AutoCloseable start(Job job, Mapping<I, O> mapping) {
		Sender<O> sender = Sender.of(job, Tuning.DEFAULTS, mapping.to());
		ContainerProperties properties = new ContainerProperties(job.input());
		properties.setMessageListener((MessageListener<String, I>) (record) -> sender.template()
			.sendDefault(record.key(), mapping.function().apply(record.value())));
		ConcurrentMessageListenerContainer<String, I> container = container(job, Tuning.DEFAULTS, mapping.from(),
				properties);
		container.start();
		return () -> {
			container.stop();
			sender.close();
		};
	}

	private static <I> ConcurrentMessageListenerContainer<String, I> container(Job job, Tuning tuning, Class<I> type,
			ContainerProperties properties) {
		return new ConcurrentMessageListenerContainer<>(new DefaultKafkaConsumerFactory<>(tuning.consumer(job),
				StringDeserializer::new, () -> tuning.deserializer(type)), properties);
	}

	private static <I, O> CompletableFuture<Void> send(List<ConsumerRecord<String, I>> records, Mapping<I, O> mapping,
			KafkaTemplate<String, O> template) {
		return CompletableFuture.allOf(records.stream()
			.map((record) -> template.sendDefault(record.key(), mapping.function().apply(record.value())))
			.toArray(CompletableFuture<?>[]::new));
	}

	private static void run(Trial trial, ConcurrentMessageListenerContainer<?, ?> container, Countdown left)
			throws Exception {
		container.start();
		left.await();
		trial.stopClockAtCommit(container::stop);
	}

}
