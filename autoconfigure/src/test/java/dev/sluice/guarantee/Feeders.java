package dev.sluice.guarantee;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.apache.kafka.clients.admin.NewPartitions;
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
 * input folder. A poison record has a negative number, or cannot be decoded at all.
 */
final class Feeders implements AutoCloseable {

	/** Their transactions overlap, so rows commit in another order than their ids. */
	private static final int DATABASE_WRITERS = 2;

	private static final String COMPACTED = "refuses_rows_without_a_key";

	private static final int FIRST_PARTITIONS = 4;

	/**
	 * Each of the last keys has a partition of its own, which the topic gains later. Its
	 * rows wait for that, because a key that moved would lose its order.
	 */
	private static final int LATE_KEYS = 6;

	private final TestCluster kafka;

	private final JdbcTemplate jdbc;

	private final TransactionTemplate transaction;

	private final Outbox outbox;

	private final Path folder;

	private final SortedMap<Integer, Future<RecordMetadata>> sent = new TreeMap<>();

	private final AtomicInteger poisons = new AtomicInteger();

	private volatile int partitions = FIRST_PARTITIONS;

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
		this.jdbc.execute("create table " + Networks.INPUT_TABLE
				+ " (id bigint generated always as identity primary key, n integer unique)");
		kafka.topic(Networks.INPUT, FIRST_PARTITIONS, Map.of());
		kafka.topic(COMPACTED, 1, Map.of("cleanup.policy", "compact"));
		this.leader = this.threads.submit(this::send);
		for (int i = 0; i < DATABASE_WRITERS; i++) {
			int writer = i;
			follow(200, (rows) -> insert(
					rows.stream().filter((row) -> Math.floorMod(row.n(), DATABASE_WRITERS) == writer).toList()));
		}
		follow(1000, this::save);
	}

	private void send() {
		// A new leader that refuses a first batch and takes the second never takes the
		// first.
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("linger.ms", 50,
				"max.in.flight.requests.per.connection", 1)) {
			List<Row> waiting = new ArrayList<>();
			int poisoned = 0;
			int known = 0;
			while (this.feeding || known < this.partitions) {
				if (known < this.partitions) {
					int present = this.partitions;
					for (Row row : List.copyOf(waiting)) {
						if (trySend(producer, row, present)) {
							waiting.remove(row);
						}
					}
					known = present;
				}
				Row row = !this.feeding ? null
						: new Row((poisoned < this.poisons.get()) ? -++poisoned : this.count.getAndIncrement());
				if (row != null && !trySend(producer, row, known)) {
					waiting.add(row);
				}
				Waits.work(10);
			}
		}
	}

	private boolean trySend(KafkaProducer<byte[], byte[]> producer, Row row, int present) {
		int late = row.n() % Networks.KEYS - (Networks.KEYS - LATE_KEYS);
		int partition = (late >= 0) ? FIRST_PARTITIONS + late
				: Math.floorMod(row.n(), Networks.KEYS) % FIRST_PARTITIONS;
		if (partition < present) {
			this.sent.put(row.n(), producer.send(new ProducerRecord<>(Networks.INPUT, partition,
					TestCluster.bytes(Networks.keyOf(row)), TestCluster.bytes(damaged(row, row.json())))));
		}
		return partition < present;
	}

	private static String damaged(Row row, String text) {
		return (row.n() < 0 && row.n() % 2 == 0) ? "x" + text : text;
	}

	void poison() {
		this.poisons.incrementAndGet();
	}

	int poisons() {
		return this.poisons.get();
	}

	void addPartitions(int more) {
		int total = this.partitions + more;
		eventually().ignoreExceptions().until(() -> {
			this.kafka.admin().createPartitions(Map.of(Networks.INPUT, NewPartitions.increaseTo(total)));
			return this.kafka.partitions(Networks.INPUT).size() == total;
		});
		this.partitions = total;
	}

	/** Passes on the rows that the topic has got since the last time. */
	private void follow(int pauseMillis, ThrowingConsumer<List<Row>> writer) {
		this.followers.add(this.threads.submit(() -> {
			int next = 0;
			int poisoned = 0;
			while (!this.leader.isDone() || next < count()) {
				Waits.work(pauseMillis);
				List<Row> rows = new ArrayList<>(Row.range(next, count()));
				next += rows.size();
				while (poisoned < poisons() && !rows.isEmpty()) {
					rows.add((rows.size() + 1) / 2, new Row(-++poisoned));
				}
				writer.accept(rows);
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
		if (this.jdbc.queryForList("select n from " + Networks.INPUT_TABLE + " where n = ?", first).isEmpty()) {
			for (Row row : rows) {
				this.jdbc.update("insert into " + Networks.INPUT_TABLE + " (n) values (?)", row.n());
				if (row.n() < 0) {
					this.outbox.add(COMPACTED, null, row);
				}
				else {
					this.outbox.add(Scenario.OUTBOX.name(), Networks.keyOf(row), row);
				}
			}
			Waits.work(Math.floorMod(first * 37L, 500));
		}
	}

	private void save(List<Row> rows) throws IOException {
		if (!rows.isEmpty()) {
			Path hidden = Files.write(this.folder.resolve(".next"),
					Stream.concat(Stream.of("n"), rows.stream().map((row) -> damaged(row, String.valueOf(row.n()))))
						.toList());
			Files.move(hidden, this.folder.resolve("%09d.csv".formatted(rows.get(0).n())),
					StandardCopyOption.ATOMIC_MOVE);
		}
	}

	/** Gives the number of rows that every input has or will soon have. */
	int count() {
		return this.count.get();
	}

	void stop() {
		addPartitions(Math.max(0, FIRST_PARTITIONS + LATE_KEYS - this.partitions));
		this.feeding = false;
		TestCluster.get(this.leader);
		this.followers.forEach(TestCluster::get);
	}

	/** Gives the place of each row in the topic, after {@link #stop()}. */
	List<Place> places() {
		return this.sent.tailMap(0)
			.values()
			.stream()
			.map(TestCluster::get)
			.map((at) -> new Place(at.partition(), at.offset()))
			.toList();
	}

	@Override
	public void close() {
		this.feeding = false;
		this.threads.shutdownNow();
	}

}
