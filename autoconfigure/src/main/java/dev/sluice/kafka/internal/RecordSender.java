package dev.sluice.kafka.internal;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Threads;
import dev.sluice.flow.spi.Ack;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Sends records through one producer, and tells whose fault a failure is.
 */
class RecordSender {

	final KafkaProducer<byte[], byte[]> producer;

	final ClusterConnection cluster;

	private final ExecutorService flusher;

	private final AtomicBoolean flushWanted = new AtomicBoolean();

	RecordSender(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, String runName) {
		this.producer = producer;
		this.cluster = cluster;
		this.flusher = Executors.newSingleThreadExecutor(Threads.daemons(runName, "flush"));
	}

	final void send(ProducerRecord<byte[], byte[]> record, Ack ack, @Nullable ProducerInterceptor<?, ?> interceptor) {
		Receipt receipt = new Receipt(record.topic(), ack, interceptor,
				(interceptor != null) ? record.headers() : null);
		try {
			beforeSend();
			@SuppressWarnings("unused") // The receipt gets the outcome.
			Future<RecordMetadata> sent = this.producer.send(record, receipt);
		}
		catch (RuntimeException ex) {
			receipt.onCompletion(null, ex);
		}
	}

	/** Sends a record that may be refused, in a batch that it shares with no other. */
	final void sendAlone(ProducerRecord<byte[], byte[]> record, Ack ack,
			@Nullable ProducerInterceptor<?, ?> interceptor) {
		this.producer.flush();
		send(record, ack, interceptor);
		this.producer.flush();
	}

	void beforeSend() {
	}

	void refused(String topic, Exception failure, Ack ack) {
		if (isRecordsFault(failure)) {
			ack.rejected(new InvalidRowException("Topic " + topic + " refused the row ("
					+ failure.getClass().getSimpleName() + "): " + failure.getMessage(), failure));
		}
		else {
			ack.failed(explain("write to topic " + topic, failure));
		}
	}

	SluiceException explain(String action, Exception failure) {
		return this.cluster.explain(action, failure);
	}

	static boolean isRecordsFault(Throwable failure) {
		return failure instanceof RecordTooLargeException || failure instanceof RecordBatchTooLargeException
				|| failure instanceof InvalidRecordException || failure instanceof InvalidTimestampException;
	}

	/**
	 * Ends the producer's lingering. Its own flush blocks, so another thread calls it.
	 */
	final void flush() {
		if (this.flushWanted.compareAndSet(false, true)) {
			try {
				this.flusher.execute(this::flushNow);
			}
			catch (RejectedExecutionException ex) {
				this.flushWanted.set(false);
			}
		}
	}

	private void flushNow() {
		this.flushWanted.set(false);
		this.producer.flush();
	}

	/** Stops the flushing thread, which the producer's closing sets free. */
	final void close() {
		this.flusher.shutdown();
	}

	private final class Receipt implements Callback {

		private final String topic;

		private final Ack ack;

		private final @Nullable ProducerInterceptor<?, ?> interceptor;

		private final @Nullable Headers headers;

		private boolean answered;

		Receipt(String topic, Ack ack, @Nullable ProducerInterceptor<?, ?> interceptor, @Nullable Headers headers) {
			this.topic = topic;
			this.ack = ack;
			this.interceptor = interceptor;
			this.headers = headers;
		}

		@Override
		public void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception failure) {
			if (failure != null) {
				// A send that throws may also have queued the record, and then fails
				// twice.
				synchronized (this) {
					if (this.answered) {
						return;
					}
					this.answered = true;
				}
			}
			if (this.interceptor != null) {
				this.interceptor.onAcknowledgement(metadata, failure, this.headers);
			}
			if (failure == null) {
				this.ack.written();
			}
			else {
				refused(this.topic, failure, this.ack);
			}
		}

	}

}
