package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.flow.spi.Failures;
import dev.sluice.internal.Interrupts;

/**
 * Finds out whether a large record fits its topic once it is compressed, which only the
 * broker can tell. It sends the record in a transaction of its own, and aborts that. A
 * refusal in the run's transaction would make the run redo all its work.
 */
final class CompressedSizeProbe {

	private static final Logger logger = LoggerFactory.getLogger(CompressedSizeProbe.class);

	private final ClusterConnection cluster;

	private final ReentrantLock probing = new ReentrantLock();

	private @Nullable KafkaProducer<byte[], byte[]> producer;

	private volatile boolean closed;

	CompressedSizeProbe(ClusterConnection cluster) {
		this.cluster = cluster;
	}

	/**
	 * Throws if the record is too large. If the probe itself fails, the real write
	 * decides.
	 */
	void check(ProducerRecord<byte[], byte[]> record) {
		this.probing.lock();
		try {
			if (!this.closed) {
				send(record);
			}
		}
		catch (KafkaException | IllegalStateException ex) {
			logger.debug("Large records are no longer tried out before they are written: {}", Failures.describe(ex));
			close();
		}
		finally {
			this.probing.unlock();
		}
	}

	private void send(ProducerRecord<byte[], byte[]> record) {
		KafkaProducer<byte[], byte[]> client = producer();
		client.beginTransaction();
		// Sending makes a record's headers read-only, so the real write needs its own.
		Future<RecordMetadata> sent = client.send(new ProducerRecord<>(record.topic(), record.partition(),
				record.timestamp(), record.key(), record.value(), List.of(record.headers().toArray())));
		client.flush();
		client.abortTransaction();
		try {
			sent.get();
		}
		catch (InterruptedException ex) {
			throw new InterruptException(ex);
		}
		catch (ExecutionException ex) {
			if (ex.getCause() instanceof RecordTooLargeException tooLarge) {
				throw RecordSender.refusal(record.topic(), tooLarge);
			}
		}
	}

	private synchronized KafkaProducer<byte[], byte[]> producer() {
		if (this.closed) {
			throw new IllegalStateException("The session is closing");
		}
		if (this.producer == null) {
			Map<String, Object> settings = ClientSettings.connectionOf(this.cluster.settings());
			this.cluster.settings().forEach((name, value) -> {
				if (name.matches(
						"compression\\..*|max\\.request\\.size|buffer\\.memory|max\\.block\\.ms|transaction\\.timeout\\.ms")) {
					settings.put(name, value);
				}
			});
			settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG,
					this.cluster.settings().get(ProducerConfig.TRANSACTIONAL_ID_CONFIG) + "-probe");
			this.producer = ByteClients.producer(new KafkaProducerBuilder<String, byte[]>(settings)).client();
			this.producer.initTransactions();
		}
		return this.producer;
	}

	synchronized void close() {
		this.closed = true;
		KafkaProducer<byte[], byte[]> made = this.producer;
		this.producer = null;
		if (made != null) {
			Interrupts.despiteInterrupt(() -> made.close(Duration.ZERO));
		}
	}

}
