package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.internal.Interrupts;

/**
 * Writes dead letters again at the end of their partition, as they are.
 */
final class LetterCopier implements AutoCloseable {

	private final ClusterConnection cluster;

	private final KafkaProducer<byte[], byte[]> producer;

	private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

	LetterCopier(ClusterConnection cluster, Consumer<KafkaProducerBuilder<String, byte[]>> customizer) {
		this.cluster = cluster;
		// A letter may have needed compression to fit into its topic.
		this.producer = ByteClients.producer(DeadLetterWriter.producerBuilder(cluster, customizer, true)).client();
	}

	@SuppressWarnings("FutureReturnValueIgnored") // The callback gets the outcome.
	void copy(Message<byte[]> letter) {
		Origin place = letter.origin();
		ProducerRecord<byte[], byte[]> copy = new ProducerRecord<>(place.topic(), place.partition(), letter.keyBytes(),
				letter.isTombstone() ? null : letter.value());
		HeaderLists.addTo(copy.headers(), DeadLetterHeaders.missingOrigin(letter));
		HeaderLists.addTo(copy.headers(), letter.headers());
		throwIfFailed();
		this.producer.send(copy, (metadata, thrown) -> this.failure.compareAndSet(null, thrown));
	}

	/** Waits until all copies are stored. */
	void flush() {
		this.producer.flush();
		throwIfFailed();
	}

	private void throwIfFailed() {
		Exception thrown = this.failure.get();
		if (thrown != null) {
			throw this.cluster.explain("copy the dead letters that stay pending, so none was replayed", thrown);
		}
	}

	@Override
	public void close() {
		Interrupts.despiteInterrupt(() -> this.producer.close(Duration.ZERO));
	}

}
