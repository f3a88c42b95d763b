package dev.sluice.guarantee;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.ThrowingConsumer;

import dev.sluice.guarantee.Guarantees.Place;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.Outbox;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;

import static dev.sluice.testing.Waits.eventually;

/**
 * Feeds the same numbered rows to the input topic, the input table, the outbox and the
 * input folder.
 */
final class Feeders implements AutoCloseable {

	/** Their transactions overlap, so rows commit in another order than their ids. */
	private static final int DATABASE_WRITERS = 2;

	private final TestCluster kafka;

	private final JdbcTemplate jdbc;

	private final TransactionTemplate transaction;

	private final Outbox outbox;

	private final Path folder;

	private final List<Future<RecordMetadata>> sent = new ArrayList<>();

	private final AtomicInteger count = new AtomicInteger();

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private final Future<?> leader;

	private final List<Future<?>> followers = new ArrayList<>();

	private volatile boolean feeding = true;

	Feeders(TestCluster kafka, DataSource dataSource, Path folder) throws IOException {
		this.kafka = kafka;
		this.jdbc = new JdbcTemplate(dataSource);
		this.transaction = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
		this.outbox = Outbox.builder(dataSource).initializeSchema(InitializeSchema.ALWAYS).build();
		this.folder = Files.createDirectories(folder);
		this.jdbc.execute("create table " + Application.INPUT_TABLE
				+ " (id bigint generated always as identity primary key, n integer unique)");
		kafka.topic(Application.INPUT, 4, Map.of());
		this.leader = this.threads.submit(this::send);
		for (int i = 0; i < DATABASE_WRITERS; i++) {
			int writer = i;
			follow(200, (rows) -> insert(rows.stream().filter((row) -> row.n() % DATABASE_WRITERS == writer).toList()));
		}
		follow(1000, this::save);
	}

	private void send() {
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("linger.ms", 50)) {
			while (this.feeding) {
				Row row = new Row(this.count.get());
				this.sent.add(producer.send(new ProducerRecord<>(Application.INPUT,
						TestCluster.bytes(Application.keyOf(row)), TestCluster.bytes(row.json()))));
				this.count.incrementAndGet();
				Waits.work(5);
			}
		}
	}

	/** Passes on the rows that the topic has got since the last time. */
	private void follow(int pauseMillis, ThrowingConsumer<List<Row>> writer) {
		this.followers.add(this.threads.submit(() -> {
			int next = 0;
			while (!this.leader.isDone() || next < count()) {
				Waits.work(pauseMillis);
				List<Row> rows = Row.range(next, count());
				writer.accept(rows);
				next += rows.size();
			}
		}));
	}

	// After a cut connection, only the table tells whether the commit took place.
	private void insert(List<Row> rows) {
		if (!rows.isEmpty()) {
			eventually().pollInSameThread()
				.ignoreExceptions()
				.untilAsserted(() -> this.transaction.executeWithoutResult((status) -> insertUnlessPresent(rows)));
		}
	}

	private void insertUnlessPresent(List<Row> rows) {
		int first = rows.get(0).n();
		if (this.jdbc.queryForList("select n from " + Application.INPUT_TABLE + " where n = ?", first).isEmpty()) {
			for (Row row : rows) {
				this.jdbc.update("insert into " + Application.INPUT_TABLE + " (n) values (?)", row.n());
				this.outbox.add(Scenario.OUTBOX.name(), Application.keyOf(row), row);
			}
			Waits.work(first * 37L % 500);
		}
	}

	private void save(List<Row> rows) throws IOException {
		if (!rows.isEmpty()) {
			Path hidden = Files.write(this.folder.resolve(".next"),
					Stream.concat(Stream.of("n"), rows.stream().map((row) -> String.valueOf(row.n()))).toList());
			Files.move(hidden, this.folder.resolve("%09d.csv".formatted(rows.get(0).n())),
					StandardCopyOption.ATOMIC_MOVE);
		}
	}

	/** Gives the number of rows that every input has or will soon have. */
	int count() {
		return this.count.get();
	}

	void stop() {
		this.feeding = false;
		TestCluster.get(this.leader);
		this.followers.forEach(TestCluster::get);
	}

	/** Gives the place of each row in the topic, after {@link #stop()}. */
	List<Place> places() {
		return this.sent.stream().map(TestCluster::get).map((at) -> new Place(at.partition(), at.offset())).toList();
	}

	@Override
	public void close() {
		this.feeding = false;
		this.threads.shutdownNow();
	}

}
