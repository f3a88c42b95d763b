package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.Map;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What a source keeps when its run opens a new session. Only the polling thread uses it.
 */
final class SourceRunState {

	/** The ids that the topics had when the run first saw them. */
	final Map<String, Uuid> topicIds = new HashMap<>();

	/** The offsets at which the run ends, or {@code null} for a stream. */
	@Nullable Map<TopicPartition, Long> ends;

	/**
	 * Whether the group has had offsets, so that {@code auto.offset.reset} no longer
	 * applies.
	 */
	boolean groupIsKnown;

}
