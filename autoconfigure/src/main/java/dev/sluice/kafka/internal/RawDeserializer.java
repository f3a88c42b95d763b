package dev.sluice.kafka.internal;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * The consumer's own deserializer for keys and values, which only copies bytes. It limits
 * the bytes in one poll: Kafka limits a fetch by its compressed size, which can unpack to
 * more than the heap holds. Records past the limit are emptied, and the reader seeks back
 * to them.
 */
final class RawDeserializer implements Deserializer<byte[]>, ClusterResourceListener {

	private static final byte[] DROPPED = new byte[0];

	private static final long BYTES_PER_POLL = 32 << 20;

	private final AtomicBoolean metadataUpdated = new AtomicBoolean();

	private long copied;

	/** The headers of the current record, which its key and its value both come with. */
	private @Nullable Headers current;

	private boolean dropping;

	void startPoll() {
		this.copied = 0;
		this.current = null;
	}

	static boolean wasDropped(ConsumerRecord<byte[], byte[]> record) {
		return record.value() == DROPPED || record.key() == DROPPED;
	}

	@Override
	public byte @Nullable [] deserialize(String topic, byte @Nullable [] data) {
		return data;
	}

	@Override
	@SuppressWarnings("ReferenceEquality") // Two records may have equal headers.
	public byte @Nullable [] deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
		if (data == null) {
			return null;
		}
		if (headers != this.current) {
			startRecord(headers);
		}
		if (this.dropping) {
			return DROPPED;
		}
		byte[] bytes = new byte[data.remaining()];
		data.get(data.position(), bytes);
		this.copied += bytes.length;
		return bytes;
	}

	private void startRecord(Headers headers) {
		this.current = headers;
		this.dropping = this.copied >= BYTES_PER_POLL;
		org.apache.kafka.common.header.Header[] all = headers.toArray();
		for (org.apache.kafka.common.header.Header header : all) {
			this.copied += HeaderLists.sizeOf(header.key(), header.value());
		}
		if (this.dropping && all.length > 0) {
			for (Iterator<org.apache.kafka.common.header.Header> each = headers.iterator(); each.hasNext();) {
				each.next();
				each.remove();
			}
		}
	}

	/** Kafka tells a consumer's deserializers of every metadata update. */
	@Override
	public void onUpdate(ClusterResource cluster) {
		this.metadataUpdated.set(true);
	}

	/** Says whether the consumer's metadata was updated since the last call. */
	boolean takeMetadataUpdate() {
		return this.metadataUpdated.get() && this.metadataUpdated.getAndSet(false);
	}

}
