package dev.sluice.kafka.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.ReentrantLock;

import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.kafka.MissingTopicException;

/**
 * Sends records through a producer in the order of its calls, and reports each outcome.
 * Subclasses deal with the records that the broker refuses.
 */
abstract sealed class RecordSender permits PlainSender, KafkaTransaction {

	private static final Logger logger = LoggerFactory.getLogger(RecordSender.class);

	final ClusterConnection cluster;

	/**
	 * Held while a record is handed to the producer. The producer's thread never takes
	 * it.
	 */
	final ReentrantLock lock = new ReentrantLock();

	final BackgroundThread background;

	private final SendWindow window;

	private final Runnable flush = this::flush;

	private final AtomicBoolean flushWanted = new AtomicBoolean();

	/**
	 * The number of partitions of each topic after a failed write: 0 if it is gone, -1 if
	 * unknown.
	 */
	private final Map<String, Integer> partitionCounts = new ConcurrentHashMap<>();

	RecordSender(ClusterConnection cluster, Map<String, Object> producerSettings, RunContext context) {
		this.cluster = cluster;
		this.window = new SendWindow(producerSettings);
		this.background = new BackgroundThread(context.threads("flush"));
	}

	abstract KafkaProducer<byte[], byte[]> producer();

	abstract void send(OutgoingRecord record, Ack ack);

	/** Hands a record to the producer. The caller holds the lock. */
	final void transmit(Receipt receipt) {
		this.window.acquire(receipt.record.size(), this.flush);
		try {
			@SuppressWarnings("unused") // The receipt gets the outcome.
			Future<RecordMetadata> sent = producer().send(receipt.record.record(), receipt);
		}
		catch (RuntimeException ex) {
			receipt.onCompletion(null, ex);
		}
	}

	/** Waits for the outcome of every record that was sent. The caller holds the lock. */
	final void drain() {
		// A flush can return before the parts of a batch that was split are answered.
		while (!this.window.isEmpty()) {
			producer().flush();
		}
	}

	/**
	 * Waits for the outcome of a record that must not share its batch with the next one.
	 */
	final void awaitAnswer() {
		try {
			drain();
		}
		catch (InterruptException ex) {
			logger.debug("The session is closing, and does not wait for the broker's answer");
		}
	}

	/**
	 * Ends the producer's lingering. Its own flush blocks, so another thread calls it.
	 */
	public final void flush() {
		if (this.flushWanted.compareAndSet(false, true)) {
			inBackground(() -> {
				this.flushWanted.set(false);
				producer().flush();
			});
		}
	}

	/** Runs a task whose failure also fails the records that it concerns. */
	final void inBackground(Runnable task) {
		@SuppressWarnings("unused") // The failure is logged here.
		Future<?> done = this.background.submit(() -> {
			task.run();
			return true;
		}).whenComplete((result, failure) -> {
			if (failure != null) {
				logger.debug("A producer's background call has failed: {}", Failures.describe(failure));
			}
		});
	}

	/**
	 * Says whether the broker, or the producer, objects to the record that got this
	 * failure.
	 */
	static boolean isRefusal(Throwable failure) {
		return failure instanceof RecordTooLargeException || failure instanceof RecordBatchTooLargeException
				|| failure instanceof InvalidRecordException || failure instanceof InvalidTimestampException;
	}

	/** Says whether a record failed because another one in its batch was refused. */
	static boolean isInRefusedBatch(Throwable failure) {
		// Kafka has no exception type for this.
		return failure.getClass() == KafkaException.class
				&& String.valueOf(failure.getMessage()).contains("part of a batch");
	}

	static RowRefusedException refusal(String topic, Exception failure) {
		return new RowRefusedException("Topic " + topic + " refused the row (" + failure.getClass().getSimpleName()
				+ "): " + failure.getMessage());
	}

	/** Translates a failure that is not the record's fault. */
	final SluiceException explainWrite(String topic, @Nullable RecordMetadata metadata, Exception failure) {
		// A producer retries a write to a partition that is gone until the batch expires.
		if (Failures.isCausedBy(failure, RetriableException.class)) {
			int count = this.partitionCounts.computeIfAbsent(topic, this::countPartitions);
			if (count == 0) {
				return new MissingTopicException("Cannot write to topic " + topic
						+ ": it was deleted during the run, and does not exist any more.", failure);
			}
			if (count > 0 && metadata != null && metadata.partition() >= count) {
				return new ConnectionLostException("Cannot write to partition " + metadata.partition() + " of topic "
						+ topic + ": the topic was recreated during the run with fewer partitions (" + count
						+ "). What was not committed will be read again.", failure);
			}
		}
		return explain("write to topic " + topic, failure);
	}

	private int countPartitions(String topic) {
		try {
			return new TopicAdmin(this.cluster).describe(topic, new DescribeTopicsOptions().timeoutMs(2000))
				.map((found) -> found.partitions().size())
				.orElse(0);
		}
		catch (SluiceException ex) {
			return -1;
		}
	}

	SluiceException explain(String action, Exception failure) {
		return this.cluster.explain(action, failure);
	}

	/**
	 * Takes the producer's answer for one record, once.
	 */
	abstract static class Receipt implements Callback {

		private static final AtomicIntegerFieldUpdater<Receipt> ANSWERS = AtomicIntegerFieldUpdater
			.newUpdater(Receipt.class, "answers");

		final Ack ack;

		/** Whether the record has a batch to itself. */
		final boolean alone;

		final OutgoingRecord record;

		@SuppressWarnings("unused") // The updater uses it.
		private volatile int answers;

		Receipt(OutgoingRecord record, Ack ack, boolean alone) {
			this.ack = ack;
			this.alone = alone;
			this.record = record;
		}

		@Override
		public final void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception failure) {
			// A send that throws may also have queued the record, which then fails twice.
			if (ANSWERS.getAndIncrement(this) > 0) {
				return;
			}
			try {
				if (failure != null && willBeSentAgain(failure)) {
					return;
				}
				ProducerInterceptor<?, ?> interceptor = this.record.interceptor();
				if (interceptor != null) {
					interceptor.onAcknowledgement(metadata, failure, this.record.record().headers());
				}
				if (failure != null) {
					failed(metadata, failure);
					return;
				}
				if (this.alone) {
					this.record.accepted();
				}
				this.ack.written();
			}
			catch (RuntimeException | Error ex) {
				// The producer would only log this, and the record would wait for ever.
				this.ack.failed(Failures.wrap(ex));
			}
			finally {
				this.record.sender().window.release(this.record.size());
			}
		}

		/** Takes a failed record back for another attempt, if that may succeed. */
		boolean willBeSentAgain(Exception failure) {
			return false;
		}

		abstract void failed(@Nullable RecordMetadata metadata, Exception failure);

	}

}
