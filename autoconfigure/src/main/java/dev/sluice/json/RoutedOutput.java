package dev.sluice.json;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * An output with the topics that processors chose for it.
 *
 * @param value its bytes
 * @param route the topic that replaces the stream's output topic
 * @param copies further topics
 */
record RoutedOutput(byte[] value, @Nullable String route, List<String> copies) {

	boolean goesTo(String topic, String outputTopic) {
		return topic.equals((this.route != null) ? this.route : outputTopic) || this.copies.contains(topic);
	}

}
