package dev.sluice.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.kafka.KafkaDestination;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One {@link KafkaDestination} bean.
 *
 * @param topic Topic to write.
 * @param type Class of the rows. JsonNode by default.
 * @param cluster Name under sluice.clusters. By default the cluster of spring.kafka.*.
 * @param transactional Whether to write in transactions.
 * @param batchSize Number of source records after which a transaction commits.
 * @param transactionalIdPrefix Start of the transactional ids that Sluice makes up.
 * @param keepTimestamps Whether rows keep the time of their record.
 * @param timeout How long the brokers may stay silent.
 * @param format Encoding of the values: json or json-schema.
 * @param schema Options of the format json-schema.
 * @param keySerializer Name of the Serializer bean for the keys.
 * @param valueSerializer Name of the Serializer bean for the values.
 * @param partitioner Name of the Partitioner bean.
 * @param interceptors Names of the ProducerInterceptor beans to run. By default all that
 * match the type.
 * @param metricsReporters Names of the MetricsReporter beans to use. By default all.
 * @param properties Kafka's own producer settings.
 */
public record DestinationProperties(@Nullable String topic, @Nullable Class<?> type, @Nullable String cluster,
		@Nullable Boolean transactional, @Nullable Long batchSize, @Nullable String transactionalIdPrefix,
		@Nullable Boolean keepTimestamps, @Nullable Duration timeout, @Nullable String format,
		@Nullable SchemaProperties schema, @Nullable String keySerializer, @Nullable String valueSerializer,
		@Nullable String partitioner, @Nullable List<String> interceptors, @Nullable List<String> metricsReporters,
		@DefaultValue Map<String, String> properties) {

	static String prefix(String name) {
		return "sluice.destinations." + name;
	}

	Class<?> rowType() {
		return (this.type != null) ? this.type : JsonNode.class;
	}

	Endpoint endpoint(String name) {
		return new Endpoint(name, this.cluster, this.properties, this.format, prefix(name) + ".schema",
				new Endpoint.Beans(this.keySerializer, this.valueSerializer, this.interceptors, this.partitioner,
						this.metricsReporters));
	}

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Destination " + this.topic;
	}

}
