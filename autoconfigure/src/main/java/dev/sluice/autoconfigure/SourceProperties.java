package dev.sluice.autoconfigure;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.kafka.KafkaSource;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One {@link KafkaSource} bean.
 *
 * @param topic Topics to read.
 * @param type Class of the rows. JsonNode by default.
 * @param cluster Name under sluice.clusters. By default the cluster of spring.kafka.*.
 * @param groupId Consumer group that keeps the source's offsets. By default
 * spring.kafka.consumer.group-id.
 * @param limit Number of records after which a run ends.
 * @param from Time of the earliest record that a run may read.
 * @param until Time at whose first record a run ends.
 * @param skipGaps Whether to go on where records were deleted unread.
 * @param timeout How long the brokers may stay silent.
 * @param groupTimeout How long a run waits for its group.
 * @param format Encoding of the values: json or json-schema.
 * @param schema Options of the format json-schema.
 * @param keyDeserializer Name of the Deserializer bean for the keys.
 * @param valueDeserializer Name of the Deserializer bean for the values.
 * @param interceptors Names of the ConsumerInterceptor beans to run. By default all that
 * match the type.
 * @param metricsReporters Names of the MetricsReporter beans to use. By default all.
 * @param properties Kafka's own consumer settings.
 */
public record SourceProperties(@DefaultValue List<String> topic, @Nullable Class<?> type, @Nullable String cluster,
		@Nullable String groupId, @Nullable Long limit, @Nullable Instant from, @Nullable Instant until,
		@Nullable Boolean skipGaps, @Nullable Duration timeout, @Nullable Duration groupTimeout,
		@Nullable String format, @Nullable SchemaProperties schema, @Nullable String keyDeserializer,
		@Nullable String valueDeserializer, @Nullable List<String> interceptors,
		@Nullable List<String> metricsReporters, @DefaultValue Map<String, String> properties) {

	static String prefix(String name) {
		return "sluice.sources." + name;
	}

	Class<?> rowType() {
		return (this.type != null) ? this.type : JsonNode.class;
	}

	Endpoint endpoint(String name) {
		return new Endpoint(name, this.cluster, this.properties, this.format, prefix(name) + ".schema",
				new Endpoint.Beans(this.keyDeserializer, this.valueDeserializer, this.interceptors, null,
						this.metricsReporters));
	}

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Source of " + this.topic;
	}

}
