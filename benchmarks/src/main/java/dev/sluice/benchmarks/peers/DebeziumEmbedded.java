package dev.sluice.benchmarks.peers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

import javax.sql.DataSource;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.tasks.OutboxTasks;

import static org.awaitility.Awaitility.await;

/**
 * Debezium's embedded engine, reading an outbox table from PostgreSQL's log, at least
 * once. It takes the events as they are, with no converter or transformation, and never
 * deletes a row.
 */
public final class DebeziumEmbedded implements OutboxTasks.Publisher {

	/** The name of the table, the publication and the replication slot. */
	private static final String NAME = "benchmark_debezium";

	private static final String INSERT = "insert into " + NAME + " (record_key, payload) values (?, ?)";

	private final Job job;

	private final JdbcTemplate jdbc;

	private final TransactionTemplate transaction;

	private final KafkaProducer<String, byte[]> producer;

	private final ReusedWriter<Order> writer = new ReusedWriter<>(Order.class);

	private final Path offsets;

	private final AtomicInteger committed = new AtomicInteger();

	private final Semaphore published = new Semaphore(0);

	private volatile boolean streaming;

	private @Nullable DebeziumEngine<?> engine;

	private CompletableFuture<?> running = CompletableFuture.completedFuture(null);

	public DebeziumEmbedded(Job job, DataSource pool) {
		this.job = job;
		this.jdbc = new JdbcTemplate(pool);
		this.transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));
		this.producer = new KafkaProducer<>(Tuning.TUNED.producer(job), new StringSerializer(),
				new ByteArraySerializer());
		try {
			this.offsets = Files.createTempFile("debezium", ".offsets");
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		this.jdbc.execute("create table " + NAME + " (id bigserial primary key, record_key text, payload bytea)");
		this.jdbc.execute("create publication " + NAME + " for table " + NAME);
		// Without a stored offset, the next start would pass over the backlog.
		start();
		stop();
	}

	@Override
	public void commit(List<Order> orders) {
		this.transaction.executeWithoutResult((status) -> orders.forEach((order) -> this.jdbc.update(INSERT,
				OutboxTasks.keyOf(order), this.writer.serialize(this.job.output(), order))));
		this.committed.addAndGet(orders.size());
	}

	@Override
	public void start() {
		this.streaming = false;
		launch();
		await().atMost(Duration.ofMinutes(1)).until(() -> {
			this.jdbc.update("insert into " + NAME + " default values");
			return this.streaming;
		});
	}

	@Override
	public void publishBacklog() throws InterruptedException {
		launch();
		this.published.acquire(this.committed.get());
	}

	private void launch() {
		this.engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
			.using(settings())
			.notifying(this::publish)
			.build();
		this.running = CompletableFuture.runAsync(this.engine, (run) -> new Thread(run, "debezium").start());
	}

	private void publish(List<RecordChangeEvent<SourceRecord>> events,
			DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer) throws InterruptedException {
		int sent = 0;
		for (RecordChangeEvent<SourceRecord> event : events) {
			Struct row = ((Struct) event.record().value()).getStruct("after");
			if (row.get("record_key") != null) {
				@SuppressWarnings("unused") // The output is checked afterwards.
				Future<?> sending = this.producer.send(
						new ProducerRecord<>(this.job.output(), row.getString("record_key"), row.getBytes("payload")));
				sent++;
			}
		}
		this.producer.flush();
		if (!events.isEmpty()) {
			committer.markProcessed(events.get(events.size() - 1));
			committer.markBatchFinished();
			this.streaming = true;
		}
		this.published.release(sent);
	}

	private Properties settings() {
		URI url = URI.create(this.job.jdbcUrl().substring("jdbc:".length()));
		Properties settings = new Properties();
		settings.put("name", NAME);
		settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
		settings.put("database.hostname", url.getHost());
		settings.put("database.port", String.valueOf((url.getPort() > 0) ? url.getPort() : 5432));
		settings.put("database.dbname", url.getPath().substring(1));
		for (String parameter : url.getQuery().split("&", -1)) {
			String[] parts = parameter.split("=", 2);
			settings.put("database." + parts[0], parts[1]);
		}
		settings.put("topic.prefix", NAME);
		settings.put("plugin.name", "pgoutput");
		settings.put("slot.name", NAME);
		settings.put("publication.name", NAME);
		settings.put("publication.autocreate.mode", "disabled");
		settings.put("table.include.list", ".*\\." + NAME);
		settings.put("snapshot.mode", "no_data");
		settings.put("offset.storage.file.filename", this.offsets.toString());
		settings.put("offset.flush.interval.ms", "0");
		settings.put("extended.headers.enabled", "false");
		settings.put("max.batch.size", "8192");
		settings.put("max.queue.size", "32768");
		settings.put("poll.interval.ms", "5");
		return settings;
	}

	private void stop() {
		try {
			Objects.requireNonNull(this.engine).close();
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		this.running.join();
	}

	@Override
	public void close() {
		stop();
		this.producer.close();
		await().ignoreExceptions()
			.untilAsserted(() -> this.jdbc.execute("select pg_drop_replication_slot('" + NAME + "')"));
		this.jdbc.execute("drop publication " + NAME + "; drop table " + NAME);
		this.offsets.toFile().delete();
	}

}
