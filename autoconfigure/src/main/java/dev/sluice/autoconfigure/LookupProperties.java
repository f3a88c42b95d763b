package dev.sluice.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * One lookup table bean.
 *
 * @param topic Compacted topic that holds the rows.
 * @param type Class of the rows. JsonNode by default.
 * @param format Encoding of the rows: json, json-schema, avro or protobuf.
 * @param cluster Name under sluice.clusters. By default the cluster of spring.kafka.*.
 * @param maxMemory Heap that the rows may take. By default a quarter of the heap.
 * @param timeout How long a miss waits for the brokers.
 * @param schema Options of the formats that use a schema registry.
 * @param keyFormat Encoding of the keys: json-schema, avro or protobuf.
 * @param keySchema Options of that format.
 * @param keyDeserializer Name of the Deserializer bean that turns the keys into text.
 * @param valueDeserializer Name of the Deserializer bean for the values.
 * @param interceptors Names of the ConsumerInterceptor beans to run. By default all that
 * match the type.
 * @param metricsReporters Names of the MetricsReporter beans to use. By default all.
 * @param properties Kafka's own consumer settings.
 */
public record LookupProperties(@Nullable String topic, @Nullable Class<?> type, @Nullable String format,
		@Nullable String cluster, @Nullable DataSize maxMemory, @Nullable Duration timeout,
		@Nullable SchemaProperties schema, @Nullable String keyFormat, @Nullable SchemaProperties keySchema,
		@Nullable String keyDeserializer, @Nullable String valueDeserializer, @Nullable List<String> interceptors,
		@Nullable List<String> metricsReporters,
		@DefaultValue Map<String, String> properties) implements TopicProperties {

	static String prefix(String name) {
		return "sluice.lookups." + name;
	}

	Endpoint endpoint(String name) {
		return endpoint(name, prefix(name), new Endpoint.Beans(this.keyDeserializer, this.valueDeserializer,
				this.interceptors, null, this.metricsReporters));
	}

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Lookup table of " + this.topic;
	}

}
