package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.kafka.MissingTopicException;
import dev.sluice.kafka.OffsetGapException;

/**
 * Notices that a source's topic was deleted or recreated. A consumer would otherwise go
 * on in the new topic at its old offset. It can only do so after a metadata update, so
 * the ids are checked after each of those, and before each commit.
 */
final class TopicIdCheck {

	private static final Logger logger = LoggerFactory.getLogger(TopicIdCheck.class);

	private static final long RECENT = Duration.ofMillis(50).toNanos();

	private final ClusterConnection cluster;

	private final Set<String> topics;

	private final boolean byPattern;

	private final RawDeserializer deserializer;

	private final SourceRunState run;

	private final boolean skipGaps;

	private @Nullable SluiceException failure;

	private long lastCheck = System.nanoTime() - RECENT;

	TopicIdCheck(ClusterConnection cluster, List<String> topics, boolean byPattern, RawDeserializer deserializer,
			SourceRunState run, boolean skipGaps) {
		this.cluster = cluster;
		this.topics = new LinkedHashSet<>(topics);
		this.byPattern = byPattern;
		this.deserializer = deserializer;
		this.run = run;
		this.skipGaps = skipGaps;
	}

	Set<String> topics() {
		return Collections.unmodifiableSet(this.topics);
	}

	/**
	 * Watches further topics too.
	 * @return whether any of them is new
	 */
	boolean add(List<String> more) {
		boolean added = this.topics.addAll(more);
		if (added) {
			verify();
		}
		return added;
	}

	/** Returns a topic's id, which is zero if the broker gives none. */
	Uuid idOf(String topic) {
		return this.run.topicIds.getOrDefault(topic, Uuid.ZERO_UUID);
	}

	/**
	 * Says whether an id that was stored with an offset belongs to an earlier topic of
	 * this name.
	 */
	boolean isOutdated(String topic, String storedId) {
		String zero = Uuid.ZERO_UUID.toString();
		String current = idOf(topic).toString();
		return !storedId.equals(zero) && !current.equals(zero) && !storedId.equals(current);
	}

	/**
	 * Says whether the topics are the ones that they were, and have so many partitions in
	 * all.
	 */
	boolean areUnchanged(int partitions) {
		this.deserializer.takeMetadataUpdate();
		this.lastCheck = System.nanoTime();
		Collection<TopicDescription> found = new TopicAdmin(this.cluster).describeAll(this.topics).values();
		return this.failure == null && found.stream().mapToInt((topic) -> topic.partitions().size()).sum() == partitions
				&& found.stream().noneMatch((topic) -> isOutdated(topic.name(), idIn(topic).toString()));
	}

	private static Uuid idIn(TopicDescription topic) {
		return Objects.requireNonNullElse(topic.topicId(), Uuid.ZERO_UUID);
	}

	void verifyAfterMetadataUpdate() {
		if (this.failure != null || this.deserializer.takeMetadataUpdate()) {
			verify();
		}
	}

	/**
	 * Verifies the ids, unless that has just been done. No check can rule out a change in
	 * the moment before the commit, so each committed offset also carries its topic's id.
	 */
	void verifyBeforeCommit() {
		if (this.failure != null || System.nanoTime() - this.lastCheck >= RECENT) {
			verify();
		}
	}

	/**
	 * Verifies the ids if a commit has timed out although the brokers answer. A client
	 * retries a commit to a topic that was deleted a moment before, and then gives no
	 * cause.
	 */
	void verifyAfterFailedCommit(KafkaException thrown) {
		if (thrown instanceof TimeoutException && this.cluster.answersSoon()) {
			verify();
		}
	}

	/**
	 * Throws if a topic has changed. It then throws at every call, so that nothing is
	 * committed.
	 */
	void verify() {
		this.deserializer.takeMetadataUpdate();
		this.lastCheck = System.nanoTime();
		Map<String, TopicDescription> described = (this.failure == null)
				? new TopicAdmin(this.cluster).describeAll(this.topics) : Map.of();
		for (String topic : this.topics) {
			if (this.failure == null) {
				this.failure = check(topic, described.get(topic));
			}
		}
		if (this.failure != null) {
			throw this.failure;
		}
	}

	private @Nullable SluiceException check(String topic, @Nullable TopicDescription described) {
		TopicDescription found = (described != null) ? described
				: new TopicAdmin(this.cluster).awaitDescription(topic, new DescribeTopicsOptions()).orElse(null);
		if (found == null && this.byPattern && this.run.ends == null) {
			this.run.topicIds.remove(topic);
			return new ConnectionLostException("Topic " + topic + " was deleted, and no longer matches the pattern.",
					null);
		}
		if (found == null) {
			return new MissingTopicException(
					"Topic " + topic + " was deleted during the run, and does not exist on the cluster at "
							+ this.cluster.address() + " any more.",
					null);
		}
		Uuid id = idIn(found);
		boolean recreated = isOutdated(topic, id.toString());
		if (!id.equals(Uuid.ZERO_UUID)) {
			this.run.topicIds.put(topic, id);
		}
		if (!recreated) {
			return null;
		}
		String message = "Topic " + topic
				+ " was deleted and recreated during the run, and any unread records of the old topic are lost. "
				+ "No record of the new topic was processed.";
		if (this.skipGaps && this.run.ends == null) {
			logger.warn("{} Going on at its beginning.", message);
			return new ConnectionLostException(message, null);
		}
		return new OffsetGapException(
				message + " Run again to read it. A stream goes on by itself if you set skip-gaps on the source.",
				null);
	}

}
