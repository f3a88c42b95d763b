package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Passes an interceptor only the records of its own types, on a client that has many
 * types. Acknowledgements and commits have no type, so the interceptor gets those of the
 * topics in which it has seen a record.
 *
 * @param <T> the kind of interceptor
 */
public abstract class TypeFilteringInterceptor<T> extends ForwardingPlugin<T> implements Configurable {

	private final Class<?> keyType;

	private final Class<?> valueType;

	private final Set<String> topics = ConcurrentHashMap.newKeySet();

	private TypeFilteringInterceptor(PluginType pluginType, Plugin<?> interceptor, Class<?> keyType,
			Class<?> valueType) {
		PluginRegistry own = new PluginRegistry();
		own.put(pluginType, interceptor);
		connect(own, pluginType);
		this.keyType = keyType;
		this.valueType = valueType;
	}

	/**
	 * Wraps a producer or consumer interceptor.
	 * @param keyType the type of the keys to pass on; null keys always pass
	 * @param valueType the type of the values to pass on; tombstones pass only for
	 * {@code Object}
	 */
	public static Plugin<Object> around(PluginType pluginType, Plugin<?> interceptor, Class<?> keyType,
			Class<?> valueType) {
		return Plugin.factory(() -> pluginType.equals(PluginType.PRODUCER_INTERCEPTORS)
				? new Producing(interceptor, keyType, valueType) : new Consuming(interceptor, keyType, valueType));
	}

	@Override
	public void configure(Map<String, ?> settings) {
		configurePlugins(settings);
	}

	final boolean accepts(String topic, @Nullable Object key, @Nullable Object value) {
		boolean fits = (key == null || this.keyType.isInstance(key))
				&& (this.valueType == Object.class || this.valueType.isInstance(value));
		if (fits && !hasSeen(topic)) {
			this.topics.add(topic);
		}
		return fits;
	}

	final boolean hasSeen(String topic) {
		return this.topics.contains(topic);
	}

	private static final class Producing extends TypeFilteringInterceptor<ProducerInterceptor<Object, Object>>
			implements ProducerInterceptor<Object, Object> {

		Producing(Plugin<?> interceptor, Class<?> keyType, Class<?> valueType) {
			super(PluginType.PRODUCER_INTERCEPTORS, interceptor, keyType, valueType);
		}

		@Override
		public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
			if (!accepts(record.topic(), record.key(), record.value())) {
				return record;
			}
			ProducerRecord<Object, Object> result = only().onSend(record);
			// It may have sent the record to another topic, where it is acknowledged.
			accepts(result.topic(), record.key(), record.value());
			return result;
		}

		@Override
		public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception exception) {
			if (metadata == null || hasSeen(metadata.topic())) {
				only().onAcknowledgement(metadata, exception);
			}
		}

		@Override
		public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception exception,
				Headers headers) {
			if (metadata == null || hasSeen(metadata.topic())) {
				only().onAcknowledgement(metadata, exception, headers);
			}
		}

	}

	private static final class Consuming extends TypeFilteringInterceptor<ConsumerInterceptor<Object, Object>>
			implements ConsumerInterceptor<Object, Object> {

		Consuming(Plugin<?> interceptor, Class<?> keyType, Class<?> valueType) {
			super(PluginType.CONSUMER_INTERCEPTORS, interceptor, keyType, valueType);
		}

		@Override
		public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
			Map<TopicPartition, List<ConsumerRecord<Object, Object>>> own = new LinkedHashMap<>();
			Map<TopicPartition, List<ConsumerRecord<Object, Object>>> rest = new LinkedHashMap<>();
			for (TopicPartition partition : records.partitions()) {
				for (ConsumerRecord<Object, Object> record : records.records(partition)) {
					(accepts(record.topic(), record.key(), record.value()) ? own : rest)
						.computeIfAbsent(partition, (key) -> new ArrayList<>())
						.add(record);
				}
			}
			if (own.isEmpty()) {
				return records;
			}
			ConsumerRecords<Object, Object> result = only()
				.onConsume(new ConsumerRecords<>(own, records.nextOffsets()));
			if (rest.isEmpty()) {
				return result;
			}
			for (TopicPartition partition : result.partitions()) {
				List<ConsumerRecord<Object, Object>> merged = rest.computeIfAbsent(partition,
						(key) -> new ArrayList<>());
				merged.addAll(result.records(partition));
				merged.sort(Comparator.comparingLong(ConsumerRecord::offset));
			}
			return new ConsumerRecords<>(rest, records.nextOffsets());
		}

		@Override
		public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
			Map<TopicPartition, OffsetAndMetadata> own = new LinkedHashMap<>(offsets);
			own.keySet().removeIf((partition) -> !hasSeen(partition.topic()));
			if (!own.isEmpty()) {
				only().onCommit(own);
			}
		}

	}

}
