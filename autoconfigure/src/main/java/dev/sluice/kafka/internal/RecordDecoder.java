package dev.sluice.kafka.internal;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.ConcurrentSerde;
import dev.sluice.serde.JsonFormat;

/**
 * Turns records into rows with the user's deserializer or Sluice's, and shows them to the
 * consumer's interceptors one at a time.
 *
 * @param <T> the type of the rows
 */
final class RecordDecoder<T> {

	private static final String SWALLOWED_FAILURE = "springDeserializerExceptionValue";

	private final JsonFormat<T> format;

	private final @Nullable Deserializer<T> values;

	private final @Nullable Deserializer<String> keys;

	private final @Nullable PlainKeyDeserializer keyFormat;

	private final @Nullable ConsumerInterceptor<String, T> interceptor;

	RecordDecoder(JsonFormat<T> format, ByteConsumer<String, T> client) {
		this.format = format;
		this.values = client.valueDeserializer();
		this.keyFormat = (client.keyDeserializer() instanceof PlainKeyDeserializer plain) ? plain : null;
		this.keys = (this.keyFormat == null) ? client.keyDeserializer() : null;
		this.interceptor = client.interceptor();
	}

	boolean isConcurrent() {
		return this.interceptor == null && (this.values == null || this.values instanceof ConcurrentSerde)
				&& (this.keyFormat == null || this.keyFormat.isConcurrent());
	}

	@Nullable Message<T> decode(Message<byte[]> read) {
		Message<byte[]> record = (this.keyFormat != null) ? this.keyFormat.withPlainKey(read) : read;
		Message<T> message = record.isTombstone() ? record.asTombstone() : withRow(record);
		return (message != null && this.interceptor != null) ? intercept(this.interceptor, message) : message;
	}

	private @Nullable Message<T> withRow(Message<byte[]> record) {
		T row = (this.values != null) ? deserialize(this.values, record) : this.format.read(record.value());
		return (row != null) ? record.withValue(row) : null;
	}

	private @Nullable T deserialize(Deserializer<T> deserializer, Message<byte[]> record) {
		Headers headers = HeaderLists.toKafka(record.headers());
		T row;
		try {
			row = deserializer.deserialize(record.origin().topic(), headers, record.value());
		}
		catch (RuntimeException ex) {
			throw SerdeFailures.explain(deserializer, ex);
		}
		if (row == null && headers.lastHeader(SWALLOWED_FAILURE) != null) {
			// spring-kafka's ErrorHandlingDeserializer would make a bad record pass for a
			// null row.
			throw new InvalidRowException("The delegate of " + deserializer.getClass().getName() + " failed");
		}
		if (row != null && !this.format.rowClass().isInstance(row)) {
			throw new SluiceException(deserializer.getClass().getName() + " gave a " + row.getClass().getName()
					+ " where the source has rows of " + this.format.rowClass().getName()
					+ ". Check value.deserializer, or leave it unset to read JSON.");
		}
		return row;
	}

	private @Nullable Message<T> intercept(ConsumerInterceptor<String, T> chain, Message<T> message) {
		Origin origin = message.origin();
		Headers headers = HeaderLists.toKafka(message.headers());
		String key = (this.keys != null && message.keyBytes() != null)
				? this.keys.deserialize(origin.topic(), headers, message.keyBytes()) : message.key();
		TopicPartition partition = new TopicPartition(origin.topic(), origin.partition());
		ConsumerRecord<String, T> shown = new ConsumerRecord<>(origin.topic(), origin.partition(), origin.offset(),
				message.timestamp(), TimestampType.CREATE_TIME, ConsumerRecord.NULL_SIZE, ConsumerRecord.NULL_SIZE, key,
				message.isTombstone() ? null : message.value(), headers, Optional.empty());
		Iterator<ConsumerRecord<String, T>> results;
		synchronized (this) {
			results = chain
				.onConsume(new ConsumerRecords<>(Map.of(partition, List.of(shown)),
						Map.of(partition, new OffsetAndMetadata(origin.offset() + 1))))
				.iterator();
		}
		if (!results.hasNext()) {
			return null;
		}
		ConsumerRecord<String, T> result = results.next();
		Message<T> changed = new Message<>(origin, result.timestamp(), message.keyBytes(), result.value(),
				HeaderLists.fromKafka(result.headers()));
		return Objects.equals(result.key(), key) ? changed : changed.withKey(result.key());
	}

	synchronized void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
		if (this.interceptor != null) {
			this.interceptor.onCommit(offsets);
		}
	}

}
