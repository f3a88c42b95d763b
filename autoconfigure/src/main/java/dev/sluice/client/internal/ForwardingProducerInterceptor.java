package dev.sluice.client.internal;

import java.util.Map;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Runs a producer's interceptor instances in order.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class ForwardingProducerInterceptor<K, V> extends ForwardingPlugin<ProducerInterceptor<K, V>>
		implements ProducerInterceptor<K, V> {

	@Override
	public void configure(Map<String, ?> settings) {
		open(PluginType.PRODUCER_INTERCEPTORS, settings);
	}

	@Override
	public ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
		ProducerRecord<K, V> current = record;
		for (ProducerInterceptor<K, V> interceptor : delegates()) {
			try {
				current = interceptor.onSend(current);
			}
			catch (Exception ex) {
				failed(interceptor, "onSend", ex);
			}
		}
		return current;
	}

	@Override
	public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception exception) {
		callEach("onAcknowledgement", (interceptor) -> interceptor.onAcknowledgement(metadata, exception));
	}

	@Override
	public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception exception, Headers headers) {
		callEach("onAcknowledgement", (interceptor) -> interceptor.onAcknowledgement(metadata, exception, headers));
	}

}
