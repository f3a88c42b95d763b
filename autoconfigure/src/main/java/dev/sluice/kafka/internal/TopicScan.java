package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Message;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.internal.Interrupts;

/**
 * Reads stretches of partitions as they are stored, with a consumer that has no group.
 */
final class TopicScan implements AutoCloseable {

	private static final Duration POLL = Duration.ofMillis(20);

	private final ClusterConnection cluster;

	private final BooleanSupplier stopping;

	private final RawDeserializer deserializer = new RawDeserializer();

	private final KafkaConsumer<byte[], byte[]> consumer;

	/**
	 * Connects with the login of another client, and must be closed before that one.
	 * @param stopping ends a long scan early
	 */
	TopicScan(ClusterConnection cluster, IsolationLevel isolation, BooleanSupplier stopping) {
		this.cluster = cluster;
		this.stopping = stopping;
		KafkaConsumerBuilder<byte[], byte[]> builder = new KafkaConsumerBuilder<byte[], byte[]>(
				ClientSettings.connectionOf(cluster.settings()))
			.withProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation.toString())
			.withProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest")
			.withProperty(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false)
			.withProperty(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1)
			.withProperty(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ClientSettings.millis(cluster.timeout()));
		this.consumer = ByteClients.consumer(builder, this.deserializer).client();
	}

	/** Gives the consumer, for questions about partitions and offsets. */
	KafkaConsumer<?, ?> consumer() {
		return this.consumer;
	}

	/**
	 * Shows the records from one offset to before another, in order.
	 * @param visitor returns false to end the scan
	 */
	void read(TopicPartition partition, long from, long until, Predicate<Message<byte[]>> visitor) {
		if (from >= until) {
			return;
		}
		PartitionCursor cursor = new PartitionCursor(partition, from, until);
		this.consumer.assign(List.of(partition));
		this.consumer.seek(partition, from);
		long lastProgress = System.nanoTime();
		while (!cursor.hasEnded()) {
			long before = cursor.position;
			for (Message<byte[]> record : poll(cursor)) {
				if (!visitor.test(record)) {
					return;
				}
			}
			if (cursor.position > before) {
				lastProgress = System.nanoTime();
			}
			else if (System.nanoTime() - lastProgress > this.cluster.timeout().toNanos()) {
				throw new ConnectionLostException("Cannot read topic " + partition.topic()
						+ ": an open transaction holds it up, or its leader does not answer. "
						+ "Wait for the transaction to time out, or find and abort it with kafka-transactions.sh.",
						null);
			}
		}
	}

	private List<Message<byte[]>> poll(PartitionCursor cursor) {
		if (this.stopping.getAsBoolean()) {
			throw new RunCancelledException("The run was stopped while it looked through " + cursor.partition);
		}
		this.deserializer.startPoll();
		List<ConsumerRecord<byte[], byte[]>> records = this.consumer.poll(POLL).records(cursor.topicPartition);
		long next = this.consumer.position(cursor.topicPartition);
		Batch<byte[]> batch = cursor.take(records, next, Long.MAX_VALUE, Long.MAX_VALUE, (record) -> true);
		if (cursor.position < next && !cursor.hasEnded()) {
			this.consumer.seek(cursor.topicPartition, cursor.position);
		}
		return batch.records();
	}

	@Override
	public void close() {
		Interrupts.despiteInterrupt(() -> this.consumer.close(CloseOptions.timeout(Duration.ZERO)));
	}

}
