package dev.sluice.json;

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
		if (!topic.matches("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}")) {
			throw new TemplateException("'" + topic + "' cannot be the name of a topic",
					"Use up to 249 ASCII letters, digits, dots, hyphens and underscores");
		}
		return topic;
	}

}
