package dev.sluice.internal;

import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The fields of a Kafka source's position. The source writes them, and a database keeps
 * them as the columns of its offsets table. An offset means nothing in another log, so it
 * comes with the ids of its cluster and its topic.
 *
 * @param offset the next offset to read
 * @param clusterId the cluster's id
 * @param topicId the topic's id
 */
public record TopicOffset(long offset, String clusterId, String topicId) {

	/** The kind of the positions that have these fields. */
	public static final String KIND = "kafka";

	public static final int VERSION = 1;

	private static final String OFFSET = "offset";

	private static final String CLUSTER_ID = "cluster-id";

	private static final String TOPIC_ID = "topic-id";

	public static TopicOffset of(UnaryOperator<String> fields) {
		return new TopicOffset(Long.parseLong(fields.apply(OFFSET)), fields.apply(CLUSTER_ID), fields.apply(TOPIC_ID));
	}

	public Map<String, String> fields() {
		return Map.of(OFFSET, String.valueOf(this.offset), CLUSTER_ID, this.clusterId, TOPIC_ID, this.topicId);
	}

}
