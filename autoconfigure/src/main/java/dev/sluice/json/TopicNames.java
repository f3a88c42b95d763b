package dev.sluice.json;

import dev.sluice.internal.Require;

/**
 * Kafka's rule for the names of topics.
 */
public final class TopicNames {

	private TopicNames() {
	}

	/**
	 * Checks a name.
	 * @param topic the name
	 * @return the name
	 * @throws TemplateException if no topic can have it
	 */
	public static String checked(String topic) {
		if (!Require.isTopic(topic)) {
			throw new TemplateException("'" + topic + "' cannot be the name of a topic",
					"Use up to 249 ASCII letters, digits, dots, hyphens and underscores");
		}
		return topic;
	}

}
