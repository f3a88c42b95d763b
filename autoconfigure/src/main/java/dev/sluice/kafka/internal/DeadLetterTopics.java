package dev.sluice.kafka.internal;

import java.util.List;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;

/**
 * The topics that hold one source's dead letters.
 *
 * @param topics the source's topics
 * @param groupId the source's group
 * @param named the one topic for all of them, if the policy names one
 */
public record DeadLetterTopics(Subscription topics, String groupId, @Nullable String named) {

	private static final String SUFFIX = "-dlt";

	String of(String topic) {
		return (this.named != null) ? this.named : topic + SUFFIX;
	}

	/**
	 * Says whether a topic has the default name for the letters of one of the source's.
	 */
	static boolean isDefaultFor(Subscription source, String topic) {
		return topic.endsWith(SUFFIX) && source.includes(topic.substring(0, topic.length() - SUFFIX.length()));
	}

	/**
	 * Says whether a pattern must leave a topic out as dead letters. It takes those of
	 * other sources only if it asks for them by name.
	 */
	static boolean isExcluded(Subscription source, String topic) {
		return isDefaultFor(source, topic) || (topic.endsWith(SUFFIX) && !source.toName().contains("dlt"));
	}

	/** Gives the topics that a replay reads. */
	Subscription all() {
		Pattern pattern = this.topics.pattern();
		if (pattern != null && this.named == null) {
			return Subscription.of(Pattern.compile(".+" + SUFFIX));
		}
		return Subscription
			.of((this.named != null) ? List.of(this.named) : this.topics.names().stream().map(this::of).toList());
	}

	/** Tells this source's letters from those of others that share the topic. */
	boolean owns(Message<byte[]> letter) {
		String group = letter.header(DeadLetterHeaders.GROUP);
		String topic = letter.header(DeadLetterHeaders.TOPIC);
		return (group == null || group.equals(this.groupId))
				&& (topic == null || this.topics.includes(topic) || topic.equals(letter.origin().topic()));
	}

}
