package dev.sluice.benchmarks.peers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Customers.Customer;
import dev.sluice.benchmarks.orders.Customers.Shipment;
import dev.sluice.benchmarks.orders.Order;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.GlobalKTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

import org.springframework.util.FileSystemUtils;

/**
 * Kafka Streams, told how many records there are. Like any new group of its kind, it
 * first waits out the broker's initial rebalance delay: the report's "first output" shows
 * how much of its time that is. It keeps one thread and the classic protocol, as a second
 * thread or the streams protocol makes that wait longer.
 *
 * @param tuning how it is set up
 * @param exactlyOnce whether it uses {@code exactly_once_v2}
 */
public record Streams(Tuning tuning, boolean exactlyOnce) {

	public <I, O> Task toTopic(Mapping<I, O> mapping) {
		return (trial) -> {
			Job job = trial.job();
			Countdown left = new Countdown(job);
			StreamsBuilder builder = new StreamsBuilder();
			builder.stream(job.input(), Consumed.with(Serdes.String(), serde(mapping.from()))).mapValues((row) -> {
				left.subtract(1);
				return mapping.function().apply(row);
			}).to(job.output(), Produced.with(Serdes.String(), serde(mapping.to())));
			run(trial, builder, left);
		};
	}

	/** Joins each order with the row of its id in a global table. */
	public Task joining(Function<Job, String> table, boolean inMemory) {
		return (trial) -> {
			Job job = trial.job();
			Countdown left = new Countdown(job);
			StreamsBuilder builder = new StreamsBuilder();
			// A cache would only copy the rows.
			Materialized<String, Customer, KeyValueStore<Bytes, byte[]>> store = Materialized
				.<String, Customer>as(
						inMemory ? Stores.inMemoryKeyValueStore("rows") : Stores.persistentKeyValueStore("rows"))
				.withCachingDisabled();
			GlobalKTable<String, Customer> customers = builder.globalTable(table.apply(job),
					Consumed.with(Serdes.String(), serde(Customer.class)), store);
			builder.stream(job.input(), Consumed.with(Serdes.String(), serde(Order.class)))
				.join(customers, (key, order) -> String.valueOf(order.id()), (order, customer) -> {
					left.subtract(1);
					return customer.ship(order);
				})
				.to(job.output(), Produced.with(Serdes.String(), serde(Shipment.class)));
			run(trial, builder, left);
		};
	}

	private void run(Trial trial, StreamsBuilder builder, Countdown left) throws Exception {
		Path state = Files.createTempDirectory("streams");
		try (KafkaStreams streams = new KafkaStreams(builder.build(), settings(trial.job(), state))) {
			streams.start();
			left.await();
			trial.stopClockAtCommit(streams::close);
		}
		finally {
			FileSystemUtils.deleteRecursively(state);
		}
	}

	private <T> Serde<T> serde(Class<T> type) {
		return Serdes.serdeFrom(this.tuning.serializer(type), this.tuning.deserializer(type));
	}

	private Properties settings(Job job, Path state) {
		Map<String, Object> consumer = this.tuning.consumer(job);
		// Streams chooses these itself.
		consumer.remove(ConsumerConfig.GROUP_ID_CONFIG);
		consumer.remove(ConsumerConfig.GROUP_PROTOCOL_CONFIG);
		consumer.remove(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG);
		Properties settings = new Properties();
		settings.putAll(consumer);
		settings.putAll(this.tuning.producer(job));
		settings.put(StreamsConfig.APPLICATION_ID_CONFIG, job.group());
		settings.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
		if (this.exactlyOnce) {
			settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
		}
		if (this.tuning == Tuning.TUNED) {
			// A buffer smaller than a poll would pause its partition again and again.
			settings.put("buffered.records.per.partition", 20_000);
			settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1);
			settings.put(StreamsConfig.POLL_MS_CONFIG, 10);
			// Sluice commits a bounded run's transaction once, so Streams may too.
			settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 30_000);
			settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 60_000);
		}
		return settings;
	}

}
