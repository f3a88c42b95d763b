package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

import dev.sluice.flow.spi.RowRefusedException;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Which records a topic refuses, as its settings and the broker's answers show. The
 * broker refuses a whole batch, or ends a whole transaction, for one such record. So a
 * record that will be refused is not sent, and one that may be is sent in a batch of its
 * own. If the login may not see the settings, any record may be refused that is unlike
 * those accepted so far. Thread-safe.
 */
public final class TopicLimits {

	private static final int DEFAULT_MAX_MESSAGE_BYTES = 1_048_588;

	private static final long FRESH = Duration.ofMinutes(1).toNanos();

	private static final int BATCH_HEADER = 61;

	// The producer counts each of a record's variable-length fields at its longest.
	private static final int PRODUCER_MARGIN = 18;

	private final long created = System.nanoTime();

	private final String topic;

	private final long maxRequestBytes;

	private final boolean compressed;

	private final long assumedMaxBytes;

	private volatile long maxBytes;

	private volatile boolean refusedCompressed;

	/** Larger records may be refused. */
	private volatile long safeBytes;

	private volatile boolean needsKey;

	private volatile boolean keyRuleKnown;

	private volatile @Nullable TimestampRange times;

	/**
	 * While the range is unknown, it is taken to be a little wider than what was
	 * accepted.
	 */
	private volatile TimestampRange acceptedTimes = TimestampRange.AROUND_NOW;

	/**
	 * @param settings the topic's settings, or none if the login may not see them
	 * @param producer the producer's settings
	 */
	TopicLimits(String topic, Map<String, Object> settings, Map<String, Object> producer) {
		this.topic = topic;
		this.maxRequestBytes = ClientSettings.number(producer, ProducerConfig.MAX_REQUEST_SIZE_CONFIG, 1 << 20);
		this.compressed = !ClientSettings.text(producer, ProducerConfig.COMPRESSION_TYPE_CONFIG, "none").equals("none");
		this.maxBytes = ClientSettings.number(settings, TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Long.MAX_VALUE);
		boolean described = !settings.isEmpty();
		this.assumedMaxBytes = ClientSettings.number(settings, TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
				DEFAULT_MAX_MESSAGE_BYTES);
		this.safeBytes = described ? this.assumedMaxBytes : 0;
		this.needsKey = ClientSettings.text(settings, TopicConfig.CLEANUP_POLICY_CONFIG, "").contains("compact");
		this.keyRuleKnown = described;
		this.times = described ? TimestampRange.of(settings) : null;
	}

	static TopicLimits of(String topic, ClusterConnection cluster) {
		return new TopicLimits(topic, new TopicAdmin(cluster).settingsOf(ConfigResource.Type.TOPIC, topic),
				cluster.settings());
	}

	boolean isFresh() {
		return System.nanoTime() - this.created < FRESH;
	}

	/** Returns the topic's size limit, or Kafka's default if the login may not see it. */
	long assumedMaxBytes() {
		return this.assumedMaxBytes;
	}

	/**
	 * Says whether the topic has refused a compressed record for its size, and may refuse
	 * this one.
	 */
	boolean mayRefuseCompressed(long size) {
		return this.refusedCompressed && size > this.safeBytes;
	}

	/** Returns why the record will be refused, or {@code null} if it may be accepted. */
	@Nullable RowRefusedException refusalOf(ProducerRecord<byte[], byte[]> record, long size) {
		if (this.needsKey && record.key() == null) {
			return new RowRefusedException("Topic " + this.topic + " is compacted, and the row has no key");
		}
		boolean overTopic = size > this.maxBytes && !this.compressed;
		if (overTopic || size + PRODUCER_MARGIN - varint(size) > this.maxRequestBytes) {
			return new RowRefusedException("The row is too large for topic " + this.topic + ": " + size
					+ " bytes, where " + (overTopic ? "max.message.bytes is at most " + this.maxBytes
							: "max.request.size is " + this.maxRequestBytes));
		}
		TimestampRange range = this.times;
		if (record.timestamp() != null && range != null && range.excludes(record.timestamp())) {
			return new RowRefusedException(
					"The row's timestamp " + Instant.ofEpochMilli(record.timestamp()) + " is out of range for topic "
							+ this.topic + ": see its " + ((record.timestamp() > System.currentTimeMillis())
									? "message.timestamp.after.max.ms" : "message.timestamp.before.max.ms"));
		}
		return null;
	}

	boolean mayRefuse(ProducerRecord<byte[], byte[]> record, long size) {
		if (size > this.safeBytes || (record.key() == null && (this.needsKey || !this.keyRuleKnown))) {
			return true;
		}
		return record.timestamp() != null && mayRefuseTimestamp(record.timestamp());
	}

	private boolean mayRefuseTimestamp(long timestamp) {
		TimestampRange range = this.times;
		return ((range != null) ? range : this.acceptedTimes).mayExclude(timestamp);
	}

	/** Learns from a record that the topic has accepted. */
	void accepted(RecordShape record) {

		if (record.keyless()) {
			this.needsKey = false;
			this.keyRuleKnown = true;
		}
		// The slack keeps ever larger or older records from each needing a batch of their
		// own.
		long slack = (this.maxBytes == Long.MAX_VALUE) ? record.size() / 8 : 0;
		if (!this.compressed) {
			this.safeBytes = Math.max(this.safeBytes, record.size() + slack);
		}
		else if (!this.refusedCompressed) {
			this.safeBytes = Math.max(this.safeBytes, Math.min(record.size() + slack, this.assumedMaxBytes));
		}
		if (record.timestamp() >= 0) {
			this.acceptedTimes = this.acceptedTimes.widenedTo(record.timestamp());
		}
	}

	/**
	 * Learns from a refusal.
	 * @return whether this very record is what the broker objected to
	 */
	boolean refused(RecordShape record, Exception failure) {
		String message = String.valueOf(failure.getMessage());
		if (failure instanceof RecordTooLargeException) {
			// The producer splits a batch that is too large, so this record was alone.
			if (record.size() <= this.safeBytes) {
				this.safeBytes = record.size() / 2;
			}
			this.refusedCompressed = this.compressed;
			this.maxBytes = Math.min(this.maxBytes, record.size() - 1);
			return true;
		}
		if (record.keyless() && message.contains("without key")) {
			this.needsKey = true;
			return true;
		}
		TimestampRange range = TimestampRange.fromRefusal(message, record.timestamp());
		if (range != null) {
			this.times = range;
			return true;
		}
		return false;
	}

	/** Returns the size of a batch that holds only this record, before compression. */
	static long sizeOf(ProducerRecord<byte[], byte[]> record) {
		org.apache.kafka.common.header.Header[] headers = record.headers().toArray();
		long body = 3 + field(record.key()) + field(record.value()) + varint(headers.length);
		for (org.apache.kafka.common.header.Header header : headers) {
			body += field(header.key().getBytes(StandardCharsets.UTF_8)) + field(header.value());
		}
		return BATCH_HEADER + varint(body) + body;
	}

	private static long field(byte @Nullable [] bytes) {
		return (bytes != null) ? varint(bytes.length) + bytes.length : 1;
	}

	private static int varint(long value) {
		return Math.max(1, (64 - Long.numberOfLeadingZeros(value << 1) + 6) / 7);
	}

	/**
	 * What the broker's checks look at in a record.
	 *
	 * @param size its size before compression
	 * @param keyless whether it has no key
	 * @param timestamp its own timestamp, or -1
	 */
	record RecordShape(long size, boolean keyless, long timestamp) {

		static RecordShape of(OutgoingRecord outgoing) {
			Long timestamp = outgoing.record().timestamp();
			return new RecordShape(outgoing.size(), outgoing.record().key() == null,
					(timestamp != null) ? timestamp : -1);
		}

	}

}
