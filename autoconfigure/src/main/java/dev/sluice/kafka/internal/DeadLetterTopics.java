package dev.sluice.kafka.internal;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * The topics that hold one source's dead letters.
 *
 * @param topics the source's topics
 * @param groupId the source's group
 * @param named the one topic for all of them, if the policy names one
 */
public record DeadLetterTopics(List<String> topics, String groupId, @Nullable String named) {

	String of(String topic) {
		return (this.named != null) ? this.named : topic + "-dlt";
	}

	List<String> all() {
		return this.topics.stream().map(this::of).distinct().toList();
	}

}
