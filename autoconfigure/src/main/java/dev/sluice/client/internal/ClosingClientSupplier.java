package dev.sluice.client.internal;

import java.util.Map;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/**
 * Closes the clients that a failed {@link KafkaStreams} constructor leaves running.
 */
final class ClosingClientSupplier implements KafkaClientSupplier, AutoCloseable {

	private final KafkaClientSupplier supplier;

	private volatile @Nullable OwnedResources created = new OwnedResources();

	ClosingClientSupplier(KafkaClientSupplier supplier) {
		this.supplier = supplier;
	}

	@Override
	public Admin getAdmin(Map<String, Object> config) {
		return track(this.supplier.getAdmin(config));
	}

	@Override
	public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
		return track(this.supplier.getProducer(config));
	}

	@Override
	public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
		return track(this.supplier.getConsumer(config));
	}

	@Override
	public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
		return track(this.supplier.getRestoreConsumer(config));
	}

	@Override
	public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
		return track(this.supplier.getGlobalConsumer(config));
	}

	private <C extends AutoCloseable> C track(C client) {
		OwnedResources resources = this.created;
		if (resources != null) {
			resources.adopt(client);
		}
		return client;
	}

	/** From here on, Streams closes its clients. */
	void handOver() {
		this.created = null;
	}

	@Override
	public void close() {
		OwnedResources resources = this.created;
		if (resources != null) {
			resources.close();
		}
	}

}
