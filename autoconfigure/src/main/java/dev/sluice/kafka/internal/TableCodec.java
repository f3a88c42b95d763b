package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.util.List;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.flow.Blame;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.internal.RecordKeys;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonFormat;
import dev.sluice.serde.JsonMapping;

/**
 * Turns a lookup table's records and its callers' keys into what {@link TableRows} holds,
 * and that into rows. With a key deserializer, a key is held as the text of its result.
 *
 * @param <T> the type of the rows
 */
final class TableCodec<T> {

	private final List<String> topics;

	private final RecordDecoder<T> decoder;

	private final @Nullable Deserializer<?> keys;

	private final JsonCodec<Object> json;

	private final boolean keepsHeaders;

	private final boolean concurrent;

	TableCodec(SourceSettings<T> source, JsonMapping mapping, ByteConsumer<String, T> client) {
		Deserializer<?> given = client.keyDeserializer();
		this.topics = source.topics().names();
		this.decoder = new RecordDecoder<>(JsonFormat.of(source.rowType(), mapping), client);
		this.keys = (given == null || given.getClass() == StringDeserializer.class
				|| given.getClass() == ByteArrayDeserializer.class) ? null : given;
		this.json = mapping.codecFor(Object.class);
		this.keepsHeaders = client.valueDeserializer() != null || client.interceptor() != null;
		this.concurrent = this.decoder.isConcurrent();
	}

	/** Gives a caller's key as the table holds it. */
	byte @Nullable [] keyOf(Object key) {
		return (key instanceof byte[] bytes) ? decodeKey(this.topics.get(0), HeaderLists.toKafka(List.of()), bytes)
				: RecordKeys.toBytes(key, this.json::write);
	}

	/** Gives a record's key as the table holds it, or null if nobody could ask for it. */
	byte @Nullable [] keyOf(ConsumerRecord<byte[], byte[]> record) {
		return (record.key() != null) ? decodeKey(record.topic(), record.headers(), record.key()) : null;
	}

	private byte @Nullable [] decodeKey(String ofTopic, Headers headers, byte[] key) {
		if (this.keys == null) {
			return key;
		}
		try {
			synchronized (this.keys) {
				return RecordKeys.toBytes(this.keys.deserialize(ofTopic, headers, key), this.json::write);
			}
		}
		catch (RuntimeException ex) {
			if (BlameHints.of(ex) != Blame.RECORD) {
				throw ex;
			}
			return null;
		}
	}

	/** Tells text from a binary number or the frame of a Schema Registry. */
	static boolean isText(byte[] key) {
		return new String(key, StandardCharsets.UTF_8).chars().noneMatch((each) -> each == 0 || each == 0xFFFD);
	}

	byte[] rowOf(byte[] key, ConsumerRecord<byte[], byte[]> record) {
		return TableRow.of(record.partition() * this.topics.size() + this.topics.indexOf(record.topic()),
				record.offset(), record.timestamp(), key, record.value(),
				this.keepsHeaders ? HeaderLists.fromKafka(record.headers()) : List.of());
	}

	/** Decodes a row. A deserializer or an interceptor may drop it. */
	@Nullable T decode(byte[] key, byte[] row) {
		int partition = TableRow.partition(row);
		Origin origin = new Origin(this.topics.get(partition % this.topics.size()), partition / this.topics.size(),
				TableRow.offset(row));
		Message<byte[]> record = new Message<>(origin, TableRow.timestamp(row), (this.keys == null) ? key : null,
				TableRow.value(row), TableRow.headers(row));
		try {
			Message<T> decoded = this.concurrent ? this.decoder.decode(record) : decodeAlone(record);
			return (decoded != null && !decoded.isTombstone()) ? decoded.value() : null;
		}
		catch (RuntimeException ex) {
			// This type counts towards maxBadInARow: a table in another format than
			// expected must not make every record bad.
			throw new RowRefusedException(
					"The lookup table's row at " + origin + " cannot be read: " + Failures.describe(ex), ex);
		}
	}

	private synchronized @Nullable Message<T> decodeAlone(Message<byte[]> record) {
		return this.decoder.decode(record);
	}

}
