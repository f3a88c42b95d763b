package dev.sluice.autoconfigure;

import java.util.Objects;
import java.util.regex.Pattern;

import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.internal.OptionalProperty;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.LookupTable;
import dev.sluice.kafka.internal.Subscription;

/**
 * Builds the declared sources, destinations and lookup tables that read or write topics.
 */
final class TopicConnectors {

	private final SluiceProperties properties;

	private final KafkaFlowBuilders builders;

	TopicConnectors(SluiceProperties properties, KafkaFlowBuilders builders) {
		this.properties = properties;
		this.builders = builders;
	}

	KafkaSource<?> source(String name, SourceProperties source) {
		String prefix = SourceProperties.prefix(name);
		Endpoint endpoint = source.endpoint(name);
		KafkaSource.Builder<?> builder = this.builders.source(source.rowType(), endpoint);
		if (!StringUtils.hasLength(source.groupId())) {
			checkInheritedGroup(name, source, endpoint);
		}
		if (source.from() != null && source.until() != null && !source.from().isBefore(source.until())) {
			throw new SluiceConfigurationException(
					prefix + ".from is not before its until, so no run would read a record.", "Correct one of them.");
		}
		OptionalProperty.apply(prefix + ".topic", source.topic(), builder::topics);
		if (StringUtils.hasLength(source.topicPattern())) {
			if (!source.topic().isEmpty()) {
				throw new SluiceConfigurationException(prefix + " has both topic and topic-pattern.",
						"Keep one of them.");
			}
			OptionalProperty.<String>apply(prefix + ".topic-pattern", source.topicPattern(), builder::topicPattern);
		}
		OptionalProperty.apply(prefix + ".group-id", source.groupId(), builder::groupId);
		OptionalProperty.apply(prefix + ".limit", source.limit(), builder::limit);
		OptionalProperty.apply(prefix + ".from", source.from(), builder::from);
		OptionalProperty.apply(prefix + ".until", source.until(), builder::until);
		OptionalProperty.apply(prefix + ".skip-gaps", source.skipGaps(), builder::skipGaps);
		OptionalProperty.apply(prefix + ".timeout", source.timeout(), builder::timeout);
		OptionalProperty.apply(prefix + ".group-timeout", source.groupTimeout(), builder::groupTimeout);
		return builder.build();
	}

	KafkaDestination<?> destination(String name, DestinationProperties destination) {
		String prefix = DestinationProperties.prefix(name);
		KafkaDestination.Builder<?> builder = this.builders.destination(destination.rowType(),
				destination.endpoint(name));
		OptionalProperty.apply(prefix + ".topic", destination.topic(), builder::topic);
		OptionalProperty.apply(prefix + ".transactional", destination.transactional(), builder::transactional);
		OptionalProperty.apply(prefix + ".keep-timestamps", destination.keepTimestamps(), builder::keepTimestamps);
		OptionalProperty.apply(prefix + ".keep-partitions", destination.keepPartitions(), builder::keepPartitions);
		OptionalProperty.apply(prefix + ".batch-size", destination.batchSize(), builder::batchSize);
		OptionalProperty.apply(prefix + ".transactional-id-prefix", destination.transactionalIdPrefix(),
				builder::transactionalIdPrefix);
		OptionalProperty.apply(prefix + ".timeout", destination.timeout(), builder::timeout);
		return builder.build();
	}

	LookupTable<?> lookup(String name, LookupProperties lookup) {
		String prefix = LookupProperties.prefix(name);
		if (!StringUtils.hasText(lookup.topic())) {
			throw SluiceConfigurationException.missing(prefix + ".topic", "the compacted topic that holds the rows");
		}
		KafkaSource.Builder<?> source = this.builders.source(lookup.rowType(), lookup.endpoint(name));
		OptionalProperty.apply(prefix + ".topic", lookup.topic(), source::topic);
		OptionalProperty.apply(prefix + ".timeout", lookup.timeout(), source::timeout);
		LookupTable.Builder<?> table = LookupTable.builder(source.build());
		OptionalProperty.apply(prefix + ".max-memory", lookup.maxMemory(), (size) -> table.maxMemory(size.toBytes()));
		return table.build();
	}

	/** Two sources that inherit the same group would each get a part of the topic. */
	private void checkInheritedGroup(String name, SourceProperties source, Endpoint endpoint) {
		String property = SourceProperties.prefix(name) + ".group-id";
		String group = this.builders.inheritedGroupId(endpoint);
		if (group == null) {
			throw SluiceConfigurationException.missing(property, "the consumer group that keeps this source's offsets");
		}
		this.properties.sources().forEach((otherName, other) -> {
			if (!otherName.equals(name) && !StringUtils.hasLength(other.groupId())
					&& Objects.equals(other.cluster(), source.cluster())
					&& (overlaps(name, source, other) || overlaps(otherName, other, source))
					&& group.equals(this.builders.inheritedGroupId(other.endpoint(otherName)))) {
				throw new SluiceConfigurationException(
						"The sources '%s' and '%s' read one topic in the inherited group '%s', so each would get only a part of it."
							.formatted(name, otherName, group),
						"Set " + property
								+ ": to another group, or to this one if they are meant to share the records.");
			}
		});
	}

	/**
	 * Says whether a source reads a topic that the other names, or has the same pattern.
	 */
	private static boolean overlaps(String name, SourceProperties source, SourceProperties other) {
		Subscription topics = OptionalProperty
			.map(SourceProperties.prefix(name) + ".topic-pattern", source.topicPattern(),
					(regex) -> Subscription.of(Pattern.compile(regex)))
			.orElseGet(() -> Subscription.of(source.topic()));
		return other.topic().stream().anyMatch(topics::reads)
				|| (topics.pattern() != null && Objects.equals(source.topicPattern(), other.topicPattern()));
	}

}
