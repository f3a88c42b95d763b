package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * What a topic would refuse. A record that the broker refuses takes its transaction or
 * its whole batch with it, and the producer can split a batch that is too large for ever
 * without getting rid of it. So records are checked before they are sent.
 *
 * @param topic the topic
 * @param topicBytes the largest batch that the topic takes
 * @param requestBytes the largest record that the producer takes
 * @param compacted whether records need a key
 * @param compressed whether only the broker can tell how large a batch is
 * @param asked the {@link System#nanoTime()} of asking
 */
public record TopicLimits(String topic, long topicBytes, long requestBytes, boolean compacted, boolean compressed,
		long asked) {

	private static final Duration FRESH = Duration.ofMinutes(1);

	private static final int BATCH_HEADER = 61;

	// The producer counts each of a record's variable-length fields at its longest.
	private static final int PRODUCER_MARGIN = 18;

	static TopicLimits of(String topic, ClusterConnection cluster) {
		Map<String, Object> settings = settingsOf(topic, cluster);
		boolean compressed = !ClientSettings.text(cluster.settings(), ProducerConfig.COMPRESSION_TYPE_CONFIG, "none")
			.equals("none");
		return new TopicLimits(topic,
				ClientSettings.number(settings, TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Long.MAX_VALUE),
				ClientSettings.number(cluster.settings(), ProducerConfig.MAX_REQUEST_SIZE_CONFIG, 1 << 20),
				ClientSettings.text(settings, TopicConfig.CLEANUP_POLICY_CONFIG, "").contains("compact"), compressed,
				System.nanoTime());
	}

	/** Gives a topic's settings, or none if the broker will not show them. */
	static Map<String, Object> settingsOf(String topic, ClusterConnection cluster) {
		ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
		try {
			Map<ConfigResource, Config> configs = cluster.ask("read the settings of topic " + topic,
					(admin) -> admin.describeConfigs(List.of(resource)).all());
			return Objects.requireNonNull(configs.get(resource))
				.entries()
				.stream()
				.filter((entry) -> entry.value() != null)
				.collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
		}
		catch (OutageException ex) {
			throw ex;
		}
		catch (SluiceException ex) {
			return Map.of();
		}
	}

	boolean isFresh() {
		return System.nanoTime() - this.asked < FRESH.toNanos();
	}

	/**
	 * Refuses a record that the topic would.
	 * @return false if it fits only if it compresses well
	 */
	boolean check(ProducerRecord<byte[], byte[]> record) {
		if (!record.topic().equals(this.topic)) {
			return true;
		}
		if (this.compacted && record.key() == null) {
			throw new InvalidRowException("Topic " + this.topic + " is compacted, and the row has no key");
		}
		org.apache.kafka.common.header.Header[] headers = record.headers().toArray();
		long body = 3 + field(record.key()) + field(record.value()) + varint(headers.length);
		for (org.apache.kafka.common.header.Header header : headers) {
			body += field(header.key().getBytes(StandardCharsets.UTF_8)) + field(header.value());
		}
		long size = BATCH_HEADER + varint(body) + body;
		boolean overTopic = size > this.topicBytes && !this.compressed;
		if (overTopic || BATCH_HEADER + PRODUCER_MARGIN + body > this.requestBytes) {
			throw new InvalidRowException(
					"The row is too large for topic " + this.topic + ": " + size + " bytes, where " + (overTopic
							? "max.message.bytes is " + this.topicBytes : "max.request.size is " + this.requestBytes));
		}
		return size <= this.topicBytes;
	}

	private static long field(byte @Nullable [] bytes) {
		return (bytes != null) ? varint(bytes.length) + bytes.length : 1;
	}

	private static int varint(long value) {
		return Math.max(1, (64 - Long.numberOfLeadingZeros(value << 1) + 6) / 7);
	}

}
