package dev.sluice.autoconfigure;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

import static dev.sluice.autoconfigure.ConnectorKind.DIRECTORY;
import static dev.sluice.autoconfigure.ConnectorKind.SQL;
import static dev.sluice.autoconfigure.ConnectorKind.TABLE;
import static dev.sluice.autoconfigure.ConnectorKind.TOPIC;

/**
 * One destination bean, which writes a topic, a table or a directory, or runs a
 * statement.
 *
 * @param topic Topic to write.
 * @param table Table to keep in step: a row upserts, and a tombstone deletes.
 * @param sql Statement to run for each row, with named parameters.
 * @param directory Folder to write files to.
 * @param type Class of the rows. JsonNode by default.
 * @param format Encoding of the rows. For a topic: json, json-schema, avro or protobuf.
 * For a directory: csv, json or json-lines.
 * @param batchSize Number of source records after which a transaction commits.
 * @param cluster Name under sluice.clusters. By default the cluster of spring.kafka.*.
 * @param transactional Whether to write in transactions.
 * @param transactionalIdPrefix Start of the transactional ids that Sluice makes up.
 * @param keepTimestamps Whether rows keep the time of their record.
 * @param keepPartitions Whether rows keep the partition and the time of their record.
 * @param timeout How long the brokers may stay silent.
 * @param schema Options of the formats that use a schema registry.
 * @param keyFormat Encoding of the keys: json-schema, avro or protobuf. Without one, keys
 * are written as they are.
 * @param keySchema Options of that format.
 * @param keySerializer Name of the Serializer bean for the keys.
 * @param valueSerializer Name of the Serializer bean for the values.
 * @param partitioner Name of the Partitioner bean.
 * @param interceptors Names of the ProducerInterceptor beans to run. By default all that
 * match the type.
 * @param metricsReporters Names of the MetricsReporter beans to use. By default all.
 * @param properties Kafka's own producer settings.
 * @param dataSource Name of the DataSource bean. By default the application's one or
 * primary one.
 * @param key Columns that identify a row. By default the table's primary key.
 * @param version Column that keeps an older row from replacing a newer one.
 * @param changeEvents Whether the rows are Debezium's change events.
 * @param insertOnly Whether each row is inserted, and none is updated or deleted.
 * @param gzip Whether files are compressed.
 * @param filePrefix Start of the files' names.
 * @param maxFileSize Size at which a file is finished.
 * @param maxFileRows Number of rows at which a file is finished.
 * @param rollInterval Age at which a stream finishes a file.
 * @param subfolderByDay Time zone whose days name the rows' sub-folders.
 * @param subfolderByField Field whose values name the rows' sub-folders.
 * @param columns Columns of CSV files, in order.
 * @param separator Character between the cells of CSV files.
 */
public record DestinationProperties(@OptionOf(TOPIC) @Nullable String topic, @OptionOf(TABLE) @Nullable String table,
		@OptionOf(SQL) @Nullable String sql, @OptionOf(DIRECTORY) @Nullable String directory, @Nullable Class<?> type,
		@OptionOf( {
				TOPIC, DIRECTORY }) @Nullable String format,
		@OptionOf({ TOPIC, TABLE, SQL }) @Nullable Long batchSize, @OptionOf(TOPIC) @Nullable String cluster,
		@OptionOf(TOPIC) @Nullable Boolean transactional, @OptionOf(TOPIC) @Nullable String transactionalIdPrefix,
		@OptionOf(TOPIC) @Nullable Boolean keepTimestamps, @OptionOf(TOPIC) @Nullable Boolean keepPartitions,
		@OptionOf(TOPIC) @Nullable Duration timeout, @OptionOf(TOPIC) @Nullable SchemaProperties schema,
		@OptionOf(TOPIC) @Nullable String keyFormat, @OptionOf(TOPIC) @Nullable SchemaProperties keySchema,
		@OptionOf(TOPIC) @Nullable String keySerializer, @OptionOf(TOPIC) @Nullable String valueSerializer,
		@OptionOf(TOPIC) @Nullable String partitioner, @OptionOf(TOPIC) @Nullable List<String> interceptors,
		@OptionOf(TOPIC) @Nullable List<String> metricsReporters,
		@OptionOf(TOPIC) @DefaultValue Map<String, String> properties,
		@OptionOf({ TABLE, SQL }) @Nullable String dataSource, @OptionOf(TABLE) @Nullable List<String> key,
		@OptionOf(TABLE) @Nullable String version, @OptionOf(TABLE) @Nullable Boolean changeEvents,
		@OptionOf(TABLE) @Nullable Boolean insertOnly, @OptionOf(DIRECTORY) @Nullable Boolean gzip,
		@OptionOf(DIRECTORY) @Nullable String filePrefix, @OptionOf(DIRECTORY) @Nullable DataSize maxFileSize,
		@OptionOf(DIRECTORY) @Nullable Long maxFileRows, @OptionOf(DIRECTORY) @Nullable Duration rollInterval,
		@OptionOf(DIRECTORY) @Nullable ZoneId subfolderByDay, @OptionOf(DIRECTORY) @Nullable String subfolderByField,
		@OptionOf(DIRECTORY) @Nullable List<String> columns,
		@OptionOf(DIRECTORY) @Nullable Character separator) implements TopicProperties{

	static String prefix(String name) {
		return "sluice.destinations." + name;
	}

	ConnectorKind kind(String name) {
		return ConnectorKind.of(this, prefix(name));
	}

	Endpoint endpoint(String name) {
		return endpoint(name, prefix(name), new Endpoint.Beans(this.keySerializer, this.valueSerializer,
				this.interceptors, this.partitioner, this.metricsReporters));
	}

	// The properties may hold credentials.
	@Override
	public String toString() {
		return "Destination " + Stream.of(this.topic, this.table, this.directory)
			.filter(Objects::nonNull)
			.findFirst()
			.orElse("with a statement");
	}

}
