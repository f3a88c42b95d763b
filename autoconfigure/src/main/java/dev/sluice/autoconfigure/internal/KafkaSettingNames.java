package dev.sluice.autoconfigure.internal;

import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.ReflectionUtils;

/**
 * Warns of misspelt Kafka settings, which Kafka ignores. A serde or a plug-in may read
 * any key, so only a near miss of one of Kafka's names is reported. A value never is.
 */
public final class KafkaSettingNames {

	private static final Logger logger = LoggerFactory.getLogger(KafkaSettingNames.class);

	/**
	 * Two edits turn a shorter name into another good one, as batch.size into batch.time.
	 */
	private static final int LETTERS_FOR_TWO_EDITS = 12;

	private static final Set<String> KNOWN = new TreeSet<>();

	static {
		KNOWN.addAll(ConsumerConfig.configNames());
		KNOWN.addAll(ProducerConfig.configNames());
		KNOWN.addAll(AdminClientConfig.configNames());
	}

	private KafkaSettingNames() {
	}

	/**
	 * Checks each map of Kafka settings in or below a bound value.
	 * @param property the value's name. That of such a map ends in {@code properties}.
	 * @param value a record, a map of records, or a map of settings
	 */
	public static void warnOfMisspelt(String property, @Nullable Object value) {
		if (value instanceof Record owner) {
			for (RecordComponent component : owner.getClass().getRecordComponents()) {
				warnOfMisspelt(property + "." + DataObjectPropertyName.toDashedForm(component.getName()),
						ReflectionUtils.invokeMethod(component.getAccessor(), owner));
			}
		}
		else if (value instanceof Map<?, ?> entries) {
			entries.forEach((key, entry) -> {
				if (!(entry instanceof String)) {
					// An environment variable makes Boot bind an entry under a second
					// name.
					if (!RelaxedNames.isAlias(entries, key.toString())) {
						warnOfMisspelt(property + "." + key, entry);
					}
				}
				else if (property.endsWith("properties")) {
					nearest(key.toString()).ifPresent((meant) -> logger.warn(
							"Kafka has no setting {}, so it ignores it under {}. Did you mean {}?", key, property,
							meant));
				}
			});
		}
	}

	/** Finds the setting that a key differs from only in its separators or its case. */
	static Optional<String> sameLetters(String key) {
		return KNOWN.contains(key) ? Optional.empty() : RelaxedNames.closest(RelaxedNames.bare(key), KNOWN, 0);
	}

	static Optional<String> nearest(String key) {
		String bare = RelaxedNames.bare(key);
		return KNOWN.contains(key) ? Optional.empty()
				: RelaxedNames.closest(bare, KNOWN, (bare.length() < LETTERS_FOR_TWO_EDITS) ? 1 : 2)
					.or(() -> Optional.of(key + ".ms").filter(KNOWN::contains));
	}

}
