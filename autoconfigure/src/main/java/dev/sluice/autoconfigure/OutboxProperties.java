package dev.sluice.autoconfigure;

import java.time.Duration;
import java.util.Map;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

import dev.sluice.flow.ErrorPolicy;

/**
 * The outbox and its relay.
 *
 * @param enabled Whether there is an Outbox bean, whose relay runs with the application.
 * @param table Name of the table that holds the records.
 * @param dataSource Name of the DataSource bean. By default the application's one or
 * primary one.
 * @param pollInterval How often an idle relay looks for records of other instances.
 * @param takeoverTimeout How long a relay may be silent before another takes over.
 * @param onError What becomes of a record that Kafka refuses.
 * @param deadLetterTopic Topic for dead letters. By default the table's name with -dlt.
 * @param cluster Name under sluice.clusters. By default the cluster of spring.kafka.*.
 * @param transactionalIdPrefix Start of the relay's transactional id.
 * @param properties Kafka's own producer settings.
 */
public record OutboxProperties(@DefaultValue("false") boolean enabled, @Nullable String table,
		@Nullable String dataSource, @Nullable Duration pollInterval, @Nullable Duration takeoverTimeout,
		@DefaultValue("fail") ErrorPolicy.Action onError, @Nullable String deadLetterTopic, @Nullable String cluster,
		@Nullable String transactionalIdPrefix, @DefaultValue Map<String, String> properties) {

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Outbox " + (this.enabled ? "enabled" : "disabled");
	}

}
