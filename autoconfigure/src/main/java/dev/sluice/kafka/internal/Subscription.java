package dev.sluice.kafka.internal;

import java.util.List;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * The topics that a source reads: either by their names, or by a pattern.
 *
 * @param names the topics, if there is no pattern
 * @param pattern what a topic's whole name must match
 */
public record Subscription(List<String> names, @Nullable Pattern pattern) {

	static final Subscription NONE = of(List.of());

	public static Subscription of(List<String> names) {
		return new Subscription(names, null);
	}

	public static Subscription of(Pattern pattern) {
		return new Subscription(List.of(), pattern);
	}

	public boolean isEmpty() {
		return this.names.isEmpty() && this.pattern == null;
	}

	boolean includes(String topic) {
		return (this.pattern != null) ? this.pattern.matcher(topic).matches() : this.names.contains(topic);
	}

	/**
	 * Says whether a source reads a topic. A pattern leaves out internal topics and dead
	 * letters.
	 */
	public boolean reads(String topic) {
		return includes(topic) && (this.pattern == null || !(topic.startsWith("__") || topic.equals(PositionsTopic.NAME)
				|| DeadLetterTopics.isExcluded(this, topic)));
	}

	/** Gives the name of a source that has none of its own. */
	public String toName() {
		return (this.pattern != null) ? this.pattern.pattern() : String.join("+", this.names);
	}

	@Override
	public String toString() {
		return (this.pattern != null) ? "the topics that match " + this.pattern : this.names.toString();
	}

}
