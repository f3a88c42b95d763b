package dev.sluice.guarantee;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

import dev.sluice.guarantee.Guarantees.Place;
import dev.sluice.guarantee.Guarantees.Sample;
import dev.sluice.guarantee.Guarantees.Written;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

import static dev.sluice.testing.Waits.eventually;

/**
 * The cluster and database of the suite. It feeds the input and watches the outputs.
 */
final class Testbed implements AutoCloseable {

	/**
	 * A lone broker is elected twice as it restarts. Kafka 4.4 can then serve groups from
	 * offsets that it has half loaded, which no client can mend.
	 */
	private static final int BROKERS = 3;

	final TestCluster kafka;

	final TestDatabase database = TestDatabase.served();

	private final List<Future<RecordMetadata>> sent = new ArrayList<>();

	private final Map<Scenario, List<Sample>> samples = new HashMap<>();

	private final Thread feeder = new Thread(this::feed);

	private volatile boolean feeding = true;

	Testbed() throws SQLException {
		this.kafka = new TestCluster(BROKERS, ChildJvm.ownClassPath(), ChildJvm.LIGHT, Map.of());
		this.kafka.topic(Application.INPUT, 4, Map.of());
		JdbcDestination.createOffsetsTable(this.database.dataSource(), "sluice_offsets");
		for (Scenario scenario : Scenario.all()) {
			this.samples.put(scenario, new ArrayList<>());
			if (scenario.kind() == Scenario.Kind.JDBC) {
				// Without a key, so that a duplicate would show.
				this.database.jdbc()
					.execute(
							"create table " + scenario.name() + " (id bigint generated always as identity, n integer)");
			}
			else {
				this.kafka.topic(scenario.name(), 2, Map.of());
			}
		}
		this.feeder.setDaemon(true);
		this.feeder.start();
	}

	private void feed() {
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("linger.ms", 50)) {
			for (int n = 0; this.feeding; n++) {
				this.sent.add(producer.send(new ProducerRecord<>(Application.INPUT,
						TestCluster.bytes("k" + n % Application.KEYS), TestCluster.bytes(new Row(n).json()))));
				Waits.work(5);
			}
		}
	}

	void stopFeeding() throws InterruptedException {
		this.feeding = false;
		this.feeder.join();
	}

	/** Gives a group's offsets, without waiting for an open transaction's. */
	Map<Integer, Long> committed(Scenario scenario) {
		Map<Integer, Long> offsets = new HashMap<>();
		TestCluster.get(this.kafka.admin().listConsumerGroupOffsets(scenario.name()).partitionsToOffsetAndMetadata())
			.forEach((partition, offset) -> offsets.put(partition.partition(), offset.offset()));
		return offsets;
	}

	/** Waits until every scenario has committed all that the input holds by now. */
	void awaitCaughtUp() {
		Map<Integer, Long> ends = ends(Application.INPUT);
		for (Scenario scenario : Scenario.all()) {
			eventually().alias(scenario.name() + " catches up")
				.atMost(Duration.ofMinutes(3))
				.pollInterval(Duration.ofMillis(200))
				.ignoreExceptions()
				.until(() -> {
					Map<Integer, Long> committed = committed(scenario);
					return ends.entrySet()
						.stream()
						.allMatch((end) -> committed.getOrDefault(end.getKey(), 0L) >= end.getValue());
				});
		}
	}

	void sample() {
		for (Scenario scenario : Scenario.all()) {
			this.samples.get(scenario)
				.add(eventually().ignoreExceptions()
					.until(() -> new Sample(committed(scenario), outputEnds(scenario)), Objects::nonNull));
		}
	}

	private Map<Integer, Long> outputEnds(Scenario scenario) {
		return (scenario.kind() != Scenario.Kind.JDBC) ? ends(scenario.name()) : Map.of(0, this.database.jdbc()
			.queryForObject("select coalesce(max(id), 0) + 1 from " + scenario.name(), Long.class));
	}

	private Map<Integer, Long> ends(String topic) {
		return eventually().ignoreExceptions()
			.until(() -> this.kafka.endOffsets(topic), Objects::nonNull)
			.entrySet()
			.stream()
			.collect(Collectors.toMap((end) -> end.getKey().partition(), Map.Entry::getValue));
	}

	Guarantees evidence(Scenario scenario, List<String> log, List<Guarantees.Period> evictions) {
		List<Place> inputs = this.sent.stream()
			.map(TestCluster::get)
			.map((at) -> new Place(at.partition(), at.offset()))
			.toList();
		return new Guarantees(inputs, outputs(scenario), this.samples.get(scenario),
				log.stream().filter((line) -> line.contains(" " + scenario.name() + " ")).toList(), evictions);
	}

	private List<Written> outputs(Scenario scenario) {
		if (scenario.kind() == Scenario.Kind.JDBC) {
			return this.database.jdbc()
				.query("select n, id from " + scenario.name() + " order by id",
						(row, index) -> new Written(row.getInt(1), new Place(0, row.getLong(2))));
		}
		JsonCodec<Row> rows = JsonMapping.standard().codec(Row.class);
		return this.kafka.read(scenario.name())
			.stream()
			.map((record) -> new Written(rows.read(record.value()).n(), new Place(record.partition(), record.offset())))
			.toList();
	}

	@Override
	public void close() {
		this.feeding = false;
		this.kafka.close();
	}

}
