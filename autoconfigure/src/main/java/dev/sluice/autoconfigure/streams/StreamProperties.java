package dev.sluice.autoconfigure.streams;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

import dev.sluice.autoconfigure.SchemaProperties;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;

/**
 * One stream. A setting that is left out comes from {@code sluice.stream-defaults}.
 *
 * @param source Name of the source to read, in place of an input topic.
 * @param destination Name of the destination to write, in place of an output topic.
 * @param inputTopic Topic to read.
 * @param outputTopic Topic to write, unless a processor routes a record elsewhere.
 * @param processors Processors in order, each a generator with its options.
 * @param groupId Consumer group that keeps the stream's offsets. By default one of its
 * own.
 * @param autoStart Whether it starts with the application.
 * @param mode Whether it goes on until the application stops, or drains its source once.
 * @param schedule Cron expression on which it runs to the end of its input, in place of a
 * mode. "-" turns it off.
 * @param workers Number of threads that process its records.
 * @param throttle Limit on the records that it takes from its source in a period.
 * @param transactional Whether it writes topics in transactions, exactly once. By default
 * only if its source is no topic.
 * @param onError What becomes of a record that cannot be processed.
 * @param deadLetterTopic Topic for dead letters. By default the input topic with -dlt.
 * @param deadLetterDestination Name of the destination for dead letters, in place of a
 * topic.
 * @param maxBadInARow Number of failures in a row that are an outage and not bad records.
 * @param blame Exception classes that mean a bad record, an outage or a failed run.
 * @param retries How often a record is tried again when a step throws.
 * @param retryBackOff Wait before the first retry. It doubles for each further one.
 * @param outageTimeout How long a failing step or destination is retried before other
 * records are tried.
 * @param require Weakest delivery guarantee with which a run may start.
 * @param key Key of the records that are written.
 * @param skipGaps Whether to go on where records were deleted unread.
 * @param inputCluster Name under sluice.clusters to read from. By default the cluster of
 * spring.kafka.*.
 * @param outputCluster Name under sluice.clusters to write to. By default the cluster of
 * spring.kafka.*.
 * @param inputFormat Encoding of the values that are read: json, json-schema, avro or
 * protobuf.
 * @param outputFormat Encoding of the values that are written: json, json-schema, avro or
 * protobuf.
 * @param inputSchema Options of the input's format.
 * @param outputSchema Options of the output's format.
 * @param inputKeyFormat Encoding of the keys that are read: json-schema, avro or
 * protobuf. Without one, keys keep their bytes.
 * @param outputKeyFormat Encoding of the keys that are written: json-schema, avro or
 * protobuf.
 * @param inputKeySchema Options of the input's key format.
 * @param outputKeySchema Options of the output's key format.
 * @param consumerProperties Kafka's own consumer settings.
 * @param producerProperties Kafka's own producer settings.
 */
public record StreamProperties(@Nullable String source, @Nullable String destination, @Nullable String inputTopic,
		@Nullable String outputTopic, @DefaultValue List<Map<String, String>> processors, @Nullable String groupId,
		@Nullable Boolean autoStart, @Nullable Mode mode, @Nullable String schedule, @Nullable Integer workers,
		@NestedConfigurationProperty @Nullable ThrottleProperties throttle, @Nullable Boolean transactional,
		ErrorPolicy.@Nullable Action onError, @Nullable String deadLetterTopic, @Nullable String deadLetterDestination,
		@Nullable Integer maxBadInARow, @NestedConfigurationProperty @Nullable BlameProperties blame,
		@Nullable Integer retries, @Nullable Duration retryBackOff, @Nullable Duration outageTimeout,
		@Nullable Delivery require, @Nullable KeySource key, @Nullable Boolean skipGaps, @Nullable String inputCluster,
		@Nullable String outputCluster, @Nullable String inputFormat, @Nullable String outputFormat,
		@NestedConfigurationProperty @Nullable SchemaProperties inputSchema,
		@NestedConfigurationProperty @Nullable SchemaProperties outputSchema, @Nullable String inputKeyFormat,
		@Nullable String outputKeyFormat, @NestedConfigurationProperty @Nullable SchemaProperties inputKeySchema,
		@NestedConfigurationProperty @Nullable SchemaProperties outputKeySchema,
		@DefaultValue Map<String, String> consumerProperties,
		@DefaultValue Map<String, String> producerProperties) implements RunProperties {

	/** False for an entry that only has settings for a template's or a bean's stream. */
	boolean definesAStream() {
		return this.source != null || this.destination != null || this.inputTopic != null || this.outputTopic != null
				|| !this.processors.isEmpty();
	}

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Stream from " + ((this.source != null) ? this.source : this.inputTopic) + " to "
				+ ((this.destination != null) ? this.destination : this.outputTopic);
	}

	/** How long a stream runs. */
	public enum Mode {

		/** Until the application stops. */
		CONTINUOUS,

		/** Until it has processed what the source held when it started. */
		ONCE

	}

	/** The key of the records that a stream writes, unless a processor sets one. */
	public enum KeySource {

		/** The key of the record that was read. */
		INPUT,

		/** Where the record was read: topic:partition@offset(timestampMs). */
		ORIGIN

	}

}
