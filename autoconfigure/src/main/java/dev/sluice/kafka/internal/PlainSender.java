package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Supplier;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteProducer;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.RunContext;

/**
 * Sends records without a transaction, and keeps them in order when the broker refuses a
 * batch. Left alone, the producer would drop that batch and go on with later ones. So the
 * producer is closed from its own callback, before it can, and a new one sends all
 * unacknowledged records again, with each refused one in a batch of its own.
 */
final class PlainSender extends RecordSender {

	private final Supplier<KafkaProducer<byte[], byte[]>> newProducer;

	/** The records that wait to be sent again, in their first order. */
	private final Queue<Unsent> unsent = new PriorityBlockingQueue<>(16, Comparator.comparingLong(Unsent::sequence));

	private volatile KafkaProducer<byte[], byte[]> producer;

	/** Whether the producer was closed because of a refused batch. */
	private volatile boolean halted;

	/** Whether a record has failed for good, so that no later one may be written. */
	private volatile boolean stopped;

	private long nextSequence;

	/**
	 * @param newProducer builds the replacement of a closed producer
	 */
	PlainSender(KafkaProducer<byte[], byte[]> producer, Supplier<KafkaProducer<byte[], byte[]>> newProducer,
			ClusterConnection cluster, Map<String, Object> producerSettings, RunContext context) {
		super(cluster, producerSettings, context);
		this.producer = producer;
		this.newProducer = newProducer;
	}

	/**
	 * Builds a producer that cannot have a later batch in flight behind a refused one.
	 */
	static <K, V> ByteProducer<K, V> buildReplacement(KafkaProducerBuilder<K, V> builder) {
		return ByteClients.producer(builder.withProperty(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1));
	}

	@Override
	KafkaProducer<byte[], byte[]> producer() {
		return this.producer;
	}

	boolean isHalted() {
		return this.halted;
	}

	@Override
	void send(OutgoingRecord record, Ack ack) {
		this.lock.lock();
		try {
			resume();
			attempt(record, ack, this.nextSequence++, false);
		}
		finally {
			this.lock.unlock();
		}
	}

	private void attempt(OutgoingRecord record, Ack ack, long sequence, boolean suspect) {
		boolean alone = suspect || record.mayBeRefused();
		try {
			if (alone) {
				drain();
			}
		}
		catch (RuntimeException ex) {
			fail(ack, ex);
			return;
		}
		if (this.stopped) {
			ack.abandoned();
		}
		else if (this.halted) {
			this.unsent.add(new Unsent(record, ack, sequence, suspect));
		}
		else {
			transmit(new Attempt(record, ack, sequence, alone));
			if (alone) {
				awaitAnswer();
			}
		}
	}

	/** Replaces a closed producer, and sends the records that wait. */
	void resumeNow() {
		this.lock.lock();
		try {
			resume();
		}
		finally {
			this.lock.unlock();
		}
	}

	private void resume() {
		if (!this.halted) {
			return;
		}
		do {
			try {
				if (this.halted) {
					replaceProducer();
				}
			}
			catch (RuntimeException | Error ex) {
				for (Unsent lost = this.unsent.poll(); lost != null; lost = this.unsent.poll()) {
					fail(lost.ack(), ex);
				}
				this.stopped = true;
				return;
			}
			Unsent next = this.unsent.poll();
			if (next != null) {
				attempt(next.record(), next.ack(), next.sequence(), next.suspect());
			}
		}
		while (this.halted || !this.unsent.isEmpty());
		flush();
	}

	private void replaceProducer() {
		// This waits for the producer's thread, which fails all records that it still
		// has.
		this.producer.close(Duration.ZERO);
		synchronized (this) {
			if (!this.stopped) {
				this.producer = this.newProducer.get();
			}
		}
		this.halted = false;
	}

	private void fail(Ack ack, Throwable cause) {
		this.stopped = true;
		ack.failed(this.cluster.explain("write to Kafka", cause));
	}

	/**
	 * Makes sure that no more producers are built, so that the owner can close the last
	 * one.
	 */
	void stop() {
		synchronized (this) {
			this.stopped = true;
		}
	}

	private record Unsent(OutgoingRecord record, Ack ack, long sequence, boolean suspect) {
	}

	private final class Attempt extends Receipt {

		private final long sequence;

		Attempt(OutgoingRecord record, Ack ack, long sequence, boolean alone) {
			super(record, ack, alone);
			this.sequence = sequence;
		}

		@Override
		boolean willBeSentAgain(Exception failure) {
			boolean refused = isRefusal(failure);
			// On the sending thread it is the producer that refuses, before any batching.
			boolean fromBroker = !PlainSender.this.lock.isHeldByCurrentThread();
			if (refused && fromBroker) {
				this.record.refused(failure);
			}
			boolean halts = fromBroker && !this.alone && (refused || isInRefusedBatch(failure));
			if (!halts && !PlainSender.this.halted) {
				return false;
			}
			boolean first = !PlainSender.this.halted;
			PlainSender.this.halted = true;
			PlainSender.this.unsent.add(new Unsent(this.record, this.ack, this.sequence, refused));
			if (first) {
				try {
					PlainSender.this.producer.close(Duration.ZERO);
				}
				finally {
					inBackground(PlainSender.this::resumeNow);
				}
			}
			return true;
		}

		@Override
		void failed(@Nullable RecordMetadata metadata, Exception failure) {
			String topic = this.record.record().topic();
			if (!isRefusal(failure)) {
				this.ack.failed(explainWrite(topic, metadata, failure));
			}
			else if (!this.ack.rejected(refusal(topic, failure))) {
				PlainSender.this.stopped = true;
			}
		}

	}

}
