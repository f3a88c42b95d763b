package dev.sluice.benchmarks.peers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

import org.apache.kafka.connect.cli.ConnectStandalone;
import org.apache.kafka.connect.runtime.Connect;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.standalone.StandaloneHerder;
import org.apache.kafka.connect.util.FutureCallback;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;

/**
 * Debezium's JDBC sink on a standalone Kafka Connect worker, with one task for each core.
 * The clock starts when the worker is up. The converter is given the schema once, so the
 * records are the same plain JSON as for the other contenders.
 */
public final class DebeziumSink {

	/** The Kafka that this release of Debezium was built for. */
	public static final String KAFKA_VERSION = "4.3.0";

	private static final String SCHEMA = """
			{"type":"struct","optional":true,"fields":[{"field":"customer","type":"string"},
			{"field":"id","type":"int64"},{"field":"placed_at","type":"string"},{"field":"status","type":"string"},
			{"field":"currency","type":"string"},{"field":"total","type":"bytes","version":1,
			"name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}}]}""";

	private DebeziumSink() {
	}

	public static void run(Trial trial) throws Exception {
		Path offsets = Files.createTempFile("connect", ".offsets");
		Connect<StandaloneHerder> connect = new ConnectStandalone().startConnect(worker(trial.job(), offsets));
		try {
			trial.startClock();
			FutureCallback<Herder.Created<ConnectorInfo>> created = new FutureCallback<>();
			connect.herder().putConnectorConfig("sink", connector(trial.job()), false, created);
			created.get();
			trial.stopClockAtLastCommit();
		}
		finally {
			connect.stop();
			Files.delete(offsets);
		}
	}

	private static Map<String, String> worker(Job job, Path offsets) {
		Map<String, String> settings = new HashMap<>();
		settings.put("bootstrap.servers", job.servers());
		settings.put("listeners", "http://127.0.0.1:0");
		settings.put("plugin.discovery", "service_load");
		settings.put("offset.storage.file.filename", offsets.toString());
		settings.put("offset.flush.interval.ms", "200");
		settings.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
		settings.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
		settings.put("value.converter.schema.content", SCHEMA);
		Tuning.TUNED.consumer(job).forEach((name, value) -> settings.put("consumer." + name, value.toString()));
		return settings;
	}

	private static Map<String, String> connector(Job job) {
		Map<String, String> settings = new HashMap<>();
		settings.put("name", "sink");
		settings.put("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector");
		settings.put("tasks.max", String.valueOf(Runtime.getRuntime().availableProcessors()));
		settings.put("topics", job.input());
		settings.put("collection.name.format", job.output());
		settings.put("connection.url", job.jdbcUrl() + "&reWriteBatchedInserts=true");
		// The URL holds the real login, and the sink insists on these.
		settings.put("connection.username", "unused");
		settings.put("connection.password", "unused");
		// The sink takes only a struct as a key.
		settings.put("transforms", "key");
		settings.put("transforms.key.type", "org.apache.kafka.connect.transforms.HoistField$Key");
		settings.put("transforms.key.field", "customer");
		settings.put("insert.mode", "upsert");
		settings.put("delete.enabled", "true");
		settings.put("primary.key.mode", "record_key");
		settings.put("primary.key.fields", "customer");
		settings.put("batch.size", "5000");
		settings.put("use.reduction.buffer", "true");
		settings.put("dialect.postgres.unnest.insert.enabled", "true");
		return settings;
	}

}
