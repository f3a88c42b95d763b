package dev.sluice.autoconfigure.streams;

import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.Objects;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.SourceProperties;
import dev.sluice.autoconfigure.streams.ConnectorBeans.Input;
import dev.sluice.autoconfigure.streams.ConnectorBeans.Output;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Source;
import dev.sluice.json.TemplateException;
import dev.sluice.json.TopicNames;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * Refuses the settings of streams that would be ignored, or that would lose or repeat
 * records.
 */
final class StreamChecks {

	/** The stream that reads each source that keeps a position. */
	private final IdentityHashMap<Source<?>, String> readers = new IdentityHashMap<>();

	static void checkProperties(DeclaredStream declared) {
		StreamProperties own = declared.own();
		Integer workers = declared.workers();
		if (workers != null && workers < 1) {
			throw declared.mistake("has " + workers + " workers", "Set %s to 1 or more.", "workers");
		}
		if (own.source() != null) {
			refuseBeside(declared, "source", "group-id", own.groupId());
			refuseBeside(declared, "source", "skip-gaps", own.skipGaps());
			refuseBeside(declared, "source", "input-cluster", own.inputCluster());
			refuseBeside(declared, "source", "input-format", own.inputFormat());
			refuseBeside(declared, "source", "input-schema", own.inputSchema());
			refuseBeside(declared, "source", "input-key-format", own.inputKeyFormat());
			refuseBeside(declared, "source", "input-key-schema", own.inputKeySchema());
			refuseBeside(declared, "source", "consumer-properties", own.consumerProperties());
		}
		if (own.destination() != null) {
			refuseBeside(declared, "destination", "output-cluster", own.outputCluster());
			refuseBeside(declared, "destination", "output-format", own.outputFormat());
			refuseBeside(declared, "destination", "output-schema", own.outputSchema());
			refuseBeside(declared, "destination", "output-key-format", own.outputKeyFormat());
			refuseBeside(declared, "destination", "output-key-schema", own.outputKeySchema());
			refuseBeside(declared, "destination", "producer-properties", own.producerProperties());
		}
		if (own.deadLetterTopic() != null && own.deadLetterDestination() != null) {
			throw declared.mistake("has both a dead-letter-topic and a dead-letter-destination",
					"Remove %s, or the other.", "dead-letter-topic");
		}
		if ((own.deadLetterTopic() != null || own.deadLetterDestination() != null)
				&& declared.onError() != ErrorPolicy.Action.DEAD_LETTER) {
			throw declared.mistake("has a dead-letter-" + ((own.deadLetterTopic() != null) ? "topic" : "destination")
					+ ", but would never write to it", "Set %s to dead-letter.", "on-error");
		}
	}

	private static void refuseBeside(DeclaredStream declared, String end, String key, @Nullable Object value) {
		if (!ObjectUtils.isEmpty(value)) {
			String keyOfEnd = key.replaceFirst("^(input|output|consumer|producer)-", "");
			throw declared.mistake("has a " + end + ", so its own " + key + " would be ignored",
					"Remove %s, and set " + keyOfEnd + " on the " + end + ".", key);
		}
	}

	void checkEnds(DeclaredStream declared, Input input, Output output) {
		checkPosition(declared, input);
		checkDeadLetters(declared, input);
		if (!(output.destination() instanceof KafkaDestination) && declared.stream().outputTopics().size() > 1) {
			throw declared.mistake("routes records to topics, but its destination is no topic",
					"Remove the routes from %s, and write those topics in a stream of their own.", "processors");
		}
		if (!declared.options().bounded()) {
			checkTopicLoop(declared, input, output);
		}
		checkFolderLoop(declared, input, output);
	}

	private void checkPosition(DeclaredStream declared, Input input) {
		SourceProperties source = input.properties();
		if (input.isTopic() || (source != null && StringUtils.hasText(source.groupId()))) {
			String other = this.readers.put(input.source(), declared.name());
			if (other != null) {
				throw declared.mistake(
						"has the same source as stream '" + other + "', so each would get only a part of it",
						"Declare a second source with another group-id, and name it in %s.", "source");
			}
		}
		else if (source != null && !declared.options().bounded()) {
			throw declared.mistake("has a source without a group-id, so each start would repeat all of its rows",
					"Give the source a group-id. To read it whole each time, set %s to once or add a schedule.",
					"mode");
		}
	}

	private static void checkDeadLetters(DeclaredStream declared, Input input) {
		StreamProperties own = declared.own();
		String topic = own.deadLetterTopic();
		if (input.source() instanceof KafkaSource<?> kafka) {
			if (topic != null && kafka.topics()
				.contains(TemplateException.at(declared.property("dead-letter-topic"),
						() -> TopicNames.checked(topic)))) {
				throw declared.mistake("would read its own dead letters", "Set %s to another topic.",
						"dead-letter-topic");
			}
		}
		else if (declared.onError() == ErrorPolicy.Action.DEAD_LETTER && own.deadLetterDestination() == null) {
			throw declared.mistake("has a source that is no topic, so it has no dead-letter topic",
					"Set %s to a destination whose type is " + DeadLetter.class.getName() + ".",
					"dead-letter-destination");
		}
	}

	private static void checkTopicLoop(DeclaredStream declared, Input input, Output output) {
		String from = (input.properties() != null) ? input.properties().cluster() : declared.own().inputCluster();
		String to = (output.properties() != null) ? output.properties().cluster() : declared.own().outputCluster();
		if (input.source() instanceof KafkaSource<?> kafka
				&& output.destination() instanceof KafkaDestination<?> destination && Objects.equals(from, to)) {
			for (String topic : kafka.topics()) {
				// The output topic may be the name of a bean that writes another topic.
				if (topic.equals(declared.stream().outputTopic()) ? topic.equals(destination.topic())
						: declared.stream().outputTopics().contains(topic)) {
					throw declared.mistake(
							"writes to " + topic + ", which it reads, so records would go round for ever",
							"Choose another topic, or set %s to once.", "mode");
				}
			}
		}
	}

	private static void checkFolderLoop(DeclaredStream declared, Input input, Output output) {
		String from = (input.properties() != null) ? input.properties().path() : null;
		String to = (output.properties() != null) ? output.properties().directory() : null;
		if (StringUtils.hasText(from) && StringUtils.hasText(to)
				&& Path.of(from).toAbsolutePath().normalize().equals(Path.of(to).toAbsolutePath().normalize())) {
			throw declared.mistake("writes to the folder that it reads, so it would read its own files",
					"Give the destination that %s names another directory.", "destination");
		}
	}

}
