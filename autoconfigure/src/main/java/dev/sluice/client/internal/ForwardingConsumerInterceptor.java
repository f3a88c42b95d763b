package dev.sluice.client.internal;

import java.util.Map;

import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Runs a consumer's interceptor instances in order.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class ForwardingConsumerInterceptor<K, V> extends ForwardingPlugin<ConsumerInterceptor<K, V>>
		implements ConsumerInterceptor<K, V> {

	@Override
	public void configure(Map<String, ?> settings) {
		open(PluginType.CONSUMER_INTERCEPTORS, settings);
	}

	@Override
	public ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records) {
		ConsumerRecords<K, V> current = records;
		for (ConsumerInterceptor<K, V> interceptor : delegates()) {
			try {
				current = interceptor.onConsume(current);
			}
			catch (Exception ex) {
				failed(interceptor, "onConsume", ex);
			}
		}
		return current;
	}

	@Override
	public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
		callEach("onCommit", (interceptor) -> interceptor.onCommit(offsets));
	}

}
