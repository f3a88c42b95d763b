package dev.sluice.kafka.internal;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.kafka.AccessDeniedException;

/**
 * Finds the dead letters of compacted topics whose key has a later record. Replaying one
 * would put an old state in place of a newer one, or bring back what was deleted.
 */
final class SupersededLetters implements AutoCloseable {

	/** So much memory may go to letters before their topics are read for them. */
	private static final long BATCH_BYTES = 32 << 20;

	private static final int BYTES_BESIDE_KEY = 300;

	private final ClusterConnection cluster;

	private final BooleanSupplier stopping;

	/** Each topic's {@code cleanup.policy}, or empty if the login may not see it. */
	private final Map<String, String> policies = new HashMap<>();

	private final Map<String, List<Candidate>> byTopic = new HashMap<>();

	private @Nullable TopicScan scan;

	private long bytes;

	SupersededLetters(ClusterConnection cluster, BooleanSupplier stopping) {
		this.cluster = cluster;
		this.stopping = stopping;
	}

	/**
	 * Adds a letter to those that are to be checked.
	 * @param record the letter as the record that it was
	 * @param ifSuperseded is run by the next {@link #check()} at the latest
	 */
	void add(Message<byte[]> record, Runnable ifSuperseded) {
		byte[] key = record.keyBytes();
		String topic = record.origin().topic();
		if (key == null || policyOf(topic).equals(TopicConfig.CLEANUP_POLICY_DELETE)) {
			return;
		}
		this.byTopic.computeIfAbsent(topic, (name) -> new ArrayList<>())
			.add(new Candidate(record.origin(), record.timestamp(), ByteBuffer.wrap(key), ifSuperseded));
		this.bytes += key.length + BYTES_BESIDE_KEY;
		if (this.bytes >= BATCH_BYTES) {
			check();
		}
	}

	private String policyOf(String topic) {
		return this.policies.computeIfAbsent(topic, (name) -> {
			Object policy = new TopicAdmin(this.cluster).settingsOf(ConfigResource.Type.TOPIC, name)
				.get(TopicConfig.CLEANUP_POLICY_CONFIG);
			if (policy == null) {
				return "";
			}
			return policy.toString().contains(TopicConfig.CLEANUP_POLICY_COMPACT) ? TopicConfig.CLEANUP_POLICY_COMPACT
					: TopicConfig.CLEANUP_POLICY_DELETE;
		});
	}

	/** Reads the topics from the letters' records to their ends. */
	void check() {
		this.byTopic.forEach(this::check);
		this.byTopic.clear();
		this.bytes = 0;
	}

	private void check(String topic, List<Candidate> candidates) {
		if (this.scan == null) {
			this.scan = new TopicScan(this.cluster, IsolationLevel.READ_COMMITTED, this.stopping);
		}
		LaterRecords later = new LaterRecords(this.scan, topic, candidates);
		for (Candidate candidate : candidates) {
			boolean compactedAway = later.isCompactedAway(candidate);
			if (compactedAway || later.haveKeyOf(candidate)) {
				if (!compactedAway && policyOf(topic).isEmpty()) {
					throw new AccessDeniedException("The key of the dead letter for " + candidate.origin()
							+ " has a later record. That supersedes the letter if the topic is compacted, and the login "
							+ "may not see whether it is. Give it DescribeConfigs on " + topic
							+ ". The letters stay pending.", null);
				}
				candidate.ifSuperseded().run();
			}
		}
	}

	@Override
	public void close() {
		if (this.scan != null) {
			this.scan.close();
		}
	}

	private record Candidate(Origin origin, long timestamp, ByteBuffer key, Runnable ifSuperseded) {

	}

	/** What one topic holds from some letters' records on. */
	private static final class LaterRecords {

		/** For each letter's key, its last record in each partition. */
		private final Map<ByteBuffer, Map<Integer, Last>> lastByKey = new HashMap<>();

		/** The letters' offsets that are within their log and hold no record. */
		private final Set<Origin> holes = new HashSet<>();

		LaterRecords(TopicScan scan, String topic, List<Candidate> candidates) {
			List<TopicPartition> partitions = scan.consumer()
				.partitionsFor(topic)
				.stream()
				.map((partition) -> new TopicPartition(topic, partition.partition()))
				.toList();
			Map<TopicPartition, Long> firsts = scan.consumer().beginningOffsets(partitions);
			Map<TopicPartition, Long> ends = scan.consumer().endOffsets(partitions);
			// A key moves to another partition when its topic gains some.
			Map<TopicPartition, Long> starts = OffsetResolver.offsetsAt(scan.consumer(),
					Instant.ofEpochMilli(candidates.stream().mapToLong(Candidate::timestamp).min().orElseThrow()),
					partitions);
			for (Candidate candidate : candidates) {
				TopicPartition partition = new TopicPartition(topic, candidate.origin().partition());
				long offset = candidate.origin().offset();
				long first = firsts.getOrDefault(partition, 0L);
				this.lastByKey.putIfAbsent(candidate.key(), new HashMap<>(2));
				starts.merge(partition, Math.max(offset, first), Math::min);
				if (offset >= first && offset < ends.getOrDefault(partition, 0L)) {
					this.holes.add(candidate.origin());
				}
			}
			starts.forEach(
					(partition, start) -> scan.read(partition, start, ends.getOrDefault(partition, 0L), this::add));
		}

		private boolean add(Message<byte[]> record) {
			this.holes.remove(record.origin());
			byte[] key = record.keyBytes();
			Map<Integer, Last> last = (key != null) ? this.lastByKey.get(ByteBuffer.wrap(key)) : null;
			if (last != null) {
				last.put(record.origin().partition(), new Last(record.origin().offset(), record.timestamp()));
			}
			return true;
		}

		/**
		 * Compaction also removes a tombstone in the end, and then leaves only the hole.
		 */
		boolean isCompactedAway(Candidate candidate) {
			return this.holes.contains(candidate.origin());
		}

		boolean haveKeyOf(Candidate candidate) {
			return this.lastByKey.getOrDefault(candidate.key(), Map.of())
				.entrySet()
				.stream()
				.anyMatch((last) -> (last.getKey() == candidate.origin().partition())
						? last.getValue().offset() > candidate.origin().offset()
						: last.getValue().timestamp() > candidate.timestamp());
		}

		private record Last(long offset, long timestamp) {

		}

	}

}
