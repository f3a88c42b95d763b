package dev.sluice.kafka.internal;

import java.util.function.Consumer;
import java.util.function.Function;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteConsumer;

/**
 * A source's consumer with its connection, before it has joined or read anything.
 *
 * @param <T> the type of the rows
 * @param consumer the consumer and its plug-ins
 * @param cluster its cluster
 * @param deserializer what its records pass through
 */
record SourceClient<T>(ByteConsumer<String, T> consumer, ClusterConnection cluster,
		RawDeserializer deserializer) implements AutoCloseable {

	static <T> SourceClient<T> open(SourceSettings<T> settings, KafkaConsumerBuilder<String, T> builder) {
		ClusterConnection cluster = new ClusterConnection(settings.connection(), ByteClients.settingsWithLogin(builder),
				ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
		RawDeserializer deserializer = new RawDeserializer();
		try {
			return new SourceClient<>(ByteClients.consumer(builder, deserializer), cluster, deserializer);
		}
		catch (RuntimeException ex) {
			throw cluster.explain("read " + settings.topics(), ex);
		}
	}

	/** Connects with a source's settings for one scan. */
	static <T> void scan(SourceSettings<T> settings, Consumer<TopicScan> work) {
		KafkaConsumerBuilder<String, T> builder = ClientSettings.consumer(settings, true);
		ClientSettings.fix(ClientSettings.withoutGroup(builder), true);
		try (SourceClient<T> client = open(settings, builder)) {
			client.scan((scan) -> {
				work.accept(scan);
				return true;
			});
		}
	}

	<R> R scan(Function<TopicScan, R> work) {
		try (TopicScan scan = new TopicScan(this.cluster, IsolationLevel.READ_COMMITTED, () -> false)) {
			return work.apply(scan);
		}
		catch (KafkaException ex) {
			throw this.cluster.explain("read the dead letters", ex);
		}
	}

	@Override
	public void close() {
		this.cluster.closeWith(() -> this.consumer.close(this.cluster.closeTimeout()));
	}

}
