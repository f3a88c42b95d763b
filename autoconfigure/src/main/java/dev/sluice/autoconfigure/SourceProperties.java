package dev.sluice.autoconfigure;

import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

import static dev.sluice.autoconfigure.ConnectorKind.PATH;
import static dev.sluice.autoconfigure.ConnectorKind.QUERY;
import static dev.sluice.autoconfigure.ConnectorKind.TOPIC;

/**
 * One source bean, which reads topics, a query or a path.
 *
 * @param topic Topics to read.
 * @param topicPattern Regular expression for the topics to read, in place of their names.
 * @param query SQL query to read.
 * @param path File or folder to read.
 * @param type Class of the rows. JsonNode by default.
 * @param groupId Name under which the source's position is kept. For a topic it is the
 * consumer group, by default spring.kafka.consumer.group-id.
 * @param format Encoding of the rows. For a topic: json, json-schema, avro or protobuf.
 * For a path: csv, json or json-lines.
 * @param cluster Name under sluice.clusters. By default the cluster of spring.kafka.*.
 * @param limit Number of records after which a run ends.
 * @param from Time of the earliest record that a run may read.
 * @param until Time at whose first record a run ends.
 * @param skipGaps Whether to go on where records were deleted unread.
 * @param timeout How long the brokers may stay silent.
 * @param groupTimeout How long a run waits for its group.
 * @param schema Options of the formats that use a schema registry.
 * @param keyFormat Encoding of the keys: json-schema, avro or protobuf. Without one, keys
 * keep their bytes.
 * @param keySchema Options of that format.
 * @param keyDeserializer Name of the Deserializer bean for the keys.
 * @param valueDeserializer Name of the Deserializer bean for the values.
 * @param interceptors Names of the ConsumerInterceptor beans to run. By default all that
 * match the type.
 * @param metricsReporters Names of the MetricsReporter beans to use. By default all.
 * @param properties Kafka's own consumer settings.
 * @param dataSource Name of the DataSource bean. By default the application's one or
 * primary one.
 * @param orderBy Columns that order the rows and tell them apart.
 * @param key Columns that make each record's key.
 * @param pageSize Largest number of rows that one query fetches.
 * @param pollInterval How often a stream looks for new rows.
 * @param openTransactionTimeout How long to wait for open transactions that may still
 * commit earlier rows.
 * @param rowsCommitInOrder Whether no row ever commits after one that is later in the
 * order.
 * @param glob Pattern for the files to read in a folder.
 * @param settleTime How long a file must be unchanged before it is read.
 * @param deleteAfterCommit Whether a file is deleted once its rows are committed.
 * @param moveAfterCommit Folder to which a file is moved once its rows are committed.
 * @param positionDirectory Folder that keeps the position if the destination cannot.
 * @param positionRetention How long a position is kept after its file is gone.
 * @param maxGzipRatio How many times larger than a gzip file its content may be.
 * @param charset Character set of CSV files.
 * @param separator Character between the cells of CSV files.
 * @param locale Locale of the numbers in CSV files.
 * @param dateFormat Pattern of the dates in CSV files.
 * @param zone Time zone of the times without an offset in CSV files.
 * @param skipLines Number of lines before the header of CSV files.
 * @param columns Names of the columns of CSV files that have no header.
 * @param optionalColumns Properties of the rows for which CSV files need have no column.
 */
public record SourceProperties(@OptionOf(TOPIC) @DefaultValue List<String> topic,
		@OptionOf(TOPIC) @Nullable String topicPattern, @OptionOf(QUERY) @Nullable String query,
		@OptionOf(PATH) @Nullable String path, @Nullable Class<?> type, @Nullable String groupId, @OptionOf( {
				TOPIC, PATH }) @Nullable String format,
		@OptionOf(TOPIC) @Nullable String cluster, @OptionOf(TOPIC) @Nullable Long limit,
		@OptionOf(TOPIC) @Nullable Instant from, @OptionOf(TOPIC) @Nullable Instant until,
		@OptionOf(TOPIC) @Nullable Boolean skipGaps, @OptionOf(TOPIC) @Nullable Duration timeout,
		@OptionOf(TOPIC) @Nullable Duration groupTimeout, @OptionOf(TOPIC) @Nullable SchemaProperties schema,
		@OptionOf(TOPIC) @Nullable String keyFormat, @OptionOf(TOPIC) @Nullable SchemaProperties keySchema,
		@OptionOf(TOPIC) @Nullable String keyDeserializer, @OptionOf(TOPIC) @Nullable String valueDeserializer,
		@OptionOf(TOPIC) @Nullable List<String> interceptors, @OptionOf(TOPIC) @Nullable List<String> metricsReporters,
		@OptionOf(TOPIC) @DefaultValue Map<String, String> properties, @OptionOf(QUERY) @Nullable String dataSource,
		@OptionOf(QUERY) @Nullable List<String> orderBy, @OptionOf(QUERY) @Nullable List<String> key,
		@OptionOf(QUERY) @Nullable Integer pageSize, @OptionOf(QUERY) @Nullable Duration pollInterval,
		@OptionOf(QUERY) @Nullable Duration openTransactionTimeout,
		@OptionOf(QUERY) @Nullable Boolean rowsCommitInOrder, @OptionOf(PATH) @Nullable String glob,
		@OptionOf(PATH) @Nullable Duration settleTime, @OptionOf(PATH) @Nullable Boolean deleteAfterCommit,
		@OptionOf(PATH) @Nullable String moveAfterCommit, @OptionOf(PATH) @Nullable String positionDirectory,
		@OptionOf(PATH) @Nullable Duration positionRetention, @OptionOf(PATH) @Nullable Integer maxGzipRatio,
		@OptionOf(PATH) @Nullable Charset charset, @OptionOf(PATH) @Nullable Character separator,
		@OptionOf(PATH) @Nullable Locale locale, @OptionOf(PATH) @Nullable String dateFormat,
		@OptionOf(PATH) @Nullable ZoneId zone, @OptionOf(PATH) @Nullable Integer skipLines,
		@OptionOf(PATH) @Nullable List<String> columns,
		@OptionOf(PATH) @Nullable List<String> optionalColumns) implements TopicProperties{

	static String prefix(String name) {
		return "sluice.sources." + name;
	}

	ConnectorKind kind(String name) {
		return ConnectorKind.of(this, prefix(name));
	}

	Endpoint endpoint(String name) {
		return endpoint(name, prefix(name), new Endpoint.Beans(this.keyDeserializer, this.valueDeserializer,
				this.interceptors, null, this.metricsReporters));
	}

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Source of " + (!this.topic.isEmpty() ? this.topic
				: (this.path != null) ? this.path : Objects.requireNonNullElse(this.topicPattern, "a query"));
	}

}
