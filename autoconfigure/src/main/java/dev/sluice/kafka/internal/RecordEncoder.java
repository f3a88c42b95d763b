package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.internal.ByteProducer;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.internal.RecordKeys;
import dev.sluice.serde.ConcurrentSerde;
import dev.sluice.serde.JsonFormat;

/**
 * Turns rows into records of bytes, through the producer's interceptors, serializers and
 * partitioner.
 *
 * @param <T> the type of the rows
 */
final class RecordEncoder<T> {

	private static final Set<String> VALUE_ENCODING = Set.of("__TypeId__", "__ContentTypeId__", "__KeyTypeId__",
			"__value_schema_id");

	private static final Set<String> KEY_ENCODING = Set.of("__Key_TypeId__", "__Key_ContentTypeId__",
			"__Key_KeyTypeId__", PlainKeyDeserializer.SCHEMA_ID_HEADER);

	private final DestinationSettings<T> settings;

	private final JsonFormat<T> format;

	private final Function<Object, byte[]> keyWriter;

	private final ByteProducer<String, T> client;

	private final @Nullable PlainKeySerializer keyFormat;

	private final String clusterId;

	private final boolean plain;

	private Cluster cluster = Cluster.empty();

	private List<PartitionInfo> clusterSource = List.of();

	RecordEncoder(DestinationSettings<T> settings, RunContext context, ByteProducer<String, T> client,
			String clusterId) {
		this.settings = settings;
		this.format = settings.format(context);
		this.keyWriter = settings.connection().mapping(context).codec(Object.class)::write;
		this.client = client;
		this.clusterId = clusterId;
		this.keyFormat = (client.keySerializer() instanceof PlainKeySerializer keys) ? keys : null;
		this.plain = this.keyFormat == null && client.interceptor() == null && client.partitioner() == null
				&& client.valueSerializer() == null && (client.keySerializer() == null || settings.key() == null);
	}

	ByteProducer<String, T> client() {
		return this.client;
	}

	boolean isConcurrent() {
		Serializer<T> values = this.client.valueSerializer();
		return this.settings.key() == null && this.client.interceptor() == null && this.client.partitioner() == null
				&& (values == null || values instanceof ConcurrentSerde)
				&& (this.keyFormat == null || this.keyFormat.isConcurrent());
	}

	/** Returns the record, or {@code null} for a tombstone whose key cannot be known. */
	@Nullable ProducerRecord<byte[], byte[]> encode(Message<T> message, Message<?> read) {
		Function<? super T, ? extends @Nullable Object> keyOf = this.settings.key();
		if (message.isTombstone() && keyOf != null) {
			return null;
		}
		T row = message.isTombstone() ? null : message.value();
		Object key = (keyOf != null) ? keyOf.apply(message.value()) : message.keyBytes();
		Long timestamp = (this.settings.keepTimestamps() && message.timestamp() >= 0) ? message.timestamp() : null;
		Integer partition = this.settings.keepPartitions() ? partitionOf(message, read) : null;
		byte[] keyBytes = keyBytes(key);
		List<Header> headers = currentHeaders(message, read, keyBytes);
		String topic = this.settings.topic();
		String topicHeader = this.settings.topicHeader();
		if (topicHeader != null) {
			topic = message.header(topicHeader);
			if (topic == null) {
				throw new RowRefusedException("The row has no header " + topicHeader + " to name its topic");
			}
			headers = (headers.size() == 1) ? List.of()
					: headers.stream().filter((header) -> !header.name().equals(topicHeader)).toList();
		}
		if (!this.plain) {
			return throughPlugIns(topic, partition, keyOf != null && !(key instanceof byte[]), keyBytes, row, timestamp,
					headers);
		}
		ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, partition, timestamp, keyBytes,
				(row != null) ? this.format.write(row) : null);
		HeaderLists.addTo(record.headers(), headers);
		return record;
	}

	/** A message that a step has made anew does not know where its record was read. */
	private static int partitionOf(Message<?> message, Message<?> read) {
		return ((message.origin().unit() == Origin.Unit.OFFSET) ? message : read).origin().partition();
	}

	private byte @Nullable [] keyBytes(@Nullable Object key) {
		return RecordKeys.toBytes(key, this.keyWriter);
	}

	/**
	 * Drops the source's encoding headers if the bytes that they describe have changed.
	 */
	private List<Header> currentHeaders(Message<T> message, Message<?> read, byte @Nullable [] key) {
		List<Header> headers = message.headers();
		for (int i = 0; i < headers.size(); i++) {
			if (headers.get(i).name().startsWith("__")) {
				boolean sameValue = hasSameValue(message, read);
				boolean sameKey = Arrays.equals(key, read.keyBytes());
				return headers.stream()
					.filter((header) -> !(((!sameValue && VALUE_ENCODING.contains(header.name()))
							|| (!sameKey && KEY_ENCODING.contains(header.name()))) && read.headers().contains(header)))
					.toList();
			}
		}
		return headers;
	}

	private boolean hasSameValue(Message<T> message, Message<?> read) {
		if (message.isTombstone() || read.isTombstone()) {
			return message.isTombstone() && read.isTombstone();
		}
		return this.client.valueSerializer() == null && message.value() instanceof byte[] bytes
				&& read.value() instanceof byte[] old && Arrays.equals(bytes, old);
	}

	private ProducerRecord<byte[], byte[]> throughPlugIns(String topic, @Nullable Integer keptPartition, boolean ownKey,
			byte @Nullable [] plainKey, @Nullable T row, @Nullable Long timestamp, List<Header> headers) {
		String key = (plainKey != null) ? new String(plainKey, StandardCharsets.UTF_8) : null;
		ProducerRecord<String, T> typed = new ProducerRecord<>(topic, keptPartition, timestamp, key, row);
		HeaderLists.addTo(typed.headers(), headers);
		if (this.keyFormat != null && plainKey != null && key != null) {
			PlainKeySerializer.requirePlain(plainKey, key, typed.headers());
		}
		ProducerInterceptor<String, T> interceptor = this.client.interceptor();
		if (interceptor != null) {
			typed = interceptor.onSend(typed);
		}
		// Without a key format, a key that was read keeps its bytes.
		byte[] keyBytes = plainKey;
		if (ownKey || this.keyFormat != null || !Objects.equals(typed.key(), key)) {
			keyBytes = serialize(this.client.keySerializer(), typed, typed.key(), this::keyBytes);
		}
		byte[] value = serialize(this.client.valueSerializer(), typed, typed.value(), this.format::write);
		Integer partition = typed.partition();
		Partitioner partitioner = this.client.partitioner();
		if (partition == null && partitioner != null) {
			partition = partitioner.partition(typed.topic(), typed.key(), keyBytes, typed.value(), value,
					cluster(typed.topic()));
		}
		return new ProducerRecord<>(typed.topic(), partition, typed.timestamp(), keyBytes, value, typed.headers());
	}

	private static <V> byte @Nullable [] serialize(@Nullable Serializer<V> serializer, ProducerRecord<?, ?> record,
			@Nullable V data, Function<V, byte @Nullable []> otherwise) {
		if (data == null || serializer == null) {
			return (data != null) ? otherwise.apply(data) : null;
		}
		try {
			return serializer.serialize(record.topic(), record.headers(), data);
		}
		catch (ClassCastException ex) {
			throw new SluiceException(serializer.getClass().getName() + " cannot write a " + data.getClass().getName()
					+ ". Check key.serializer and value.serializer, or leave them unset.", ex);
		}
		catch (RuntimeException ex) {
			throw SerdeFailures.explain(serializer, ex);
		}
	}

	@SuppressWarnings("ReferenceEquality") // The producer hands out one list until its
											// metadata changes.
	private synchronized Cluster cluster(String topic) {
		List<PartitionInfo> partitions = this.client.client().partitionsFor(topic);
		if (partitions != this.clusterSource) {
			Set<Node> nodes = partitions.stream()
				.flatMap((partition) -> Arrays.stream(partition.replicas()))
				.collect(Collectors.toSet());
			this.cluster = new Cluster(this.clusterId, nodes, partitions, Set.of(), Set.of());
			this.clusterSource = partitions;
		}
		return this.cluster;
	}

}
