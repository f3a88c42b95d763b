package dev.sluice.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunSeries;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The main paths against Kafka 3.9.1, which has no new group protocol.
 */
@Execution(ExecutionMode.CONCURRENT)
class OlderBrokerTests {

	private static final int LIST_TRANSACTIONS = 66;

	private static TestCluster kafka;

	private static ApiHidingProxy proxy;

	private final String in = kafka.topic(2);

	private final KafkaSource<Row> source = KafkaSource.builder(Row.class)
		.config(kafka.config())
		.topic(this.in)
		.groupId(this.in)
		.build();

	@BeforeAll
	static void start() throws IOException {
		int port = ChildJvm.freePort();
		proxy = new ApiHidingProxy(port, LIST_TRANSACTIONS);
		kafka = new TestCluster(1, Files.readString(Path.of("target/older-broker.classpath")), ChildJvm.LIGHT,
				Map.of("listeners", "PROXIED://127.0.0.1:" + port, "advertised.listeners",
						"PROXIED://127.0.0.1:" + proxy.port(), "listener.security.protocol.map",
						"CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT"));
	}

	@AfterAll
	static void stop() throws IOException {
		proxy.close();
		kafka.close();
	}

	@Test
	void seriesAndRepairsWork() {
		kafka.write(this.in, Row.json(0, 10));
		Network network = this.source.linkTo(KafkaDestination.builder(Row.class)
			.config(kafka.config())
			.topic(kafka.topic(1))
			.transactional(true)
			.build());
		assertThat(network.dryRun().read()).isEqualTo(10);
		try (RunSeries runs = network.limit(6).open()) {
			assertThat(List.of(runs.execute().read(), runs.execute().read())).containsExactly(6L, 4L);
		}
		assertThat(network.backfill(Instant.EPOCH, Instant.MAX).written()).isEqualTo(10);
		assertThat(network.rewind(Instant.EPOCH).remaining()).isEqualTo(10);
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void runsStreamsDeadLettersAndReplayWork(boolean transactional) {
		String out = kafka.topic(2);
		KafkaDestination<Row> destination = KafkaDestination.builder(Row.class)
			.config(kafka.config())
			.topic(out)
			.transactional(transactional)
			.build();
		kafka.write(this.in, Row.json(0, 100));
		assertThat(this.source.toBuilder().limit(30).build().linkTo(destination).execute().remaining()).isEqualTo(70);
		try (Run run = this.source.map(BrokerTests.failingOn(99))
			.linkTo(destination)
			.onError(ErrorPolicy.deadLetter())
			.start()) {
			eventually().until(() -> run.status().state().hasEnded() || kafka.lag(this.in, this.in) == 0);
		}
		this.source.linkTo(destination).replay();
		assertThat(kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 100));
	}

	@Test
	void rowsReachADatabaseExactlyOnce() {
		TestDatabase database = TestDatabase.h2("mem:");
		database.jdbc().execute("create table numbers (n integer primary key)");
		kafka.write(this.in, Row.json(0, 100));
		Network network = this.source
			.linkTo(JdbcDestination.<Row>builder(database.dataSource()).sql("insert into numbers values (:n)").build());
		assertThat(List.of(network.execute().written(), network.execute().written())).containsExactly(100L, 0L);
	}

	@Test
	void aTransactionalRunNeedsNoBrokerThatListsTransactions() {
		String out = kafka.topic(1);
		kafka.write(this.in, Row.json(0, 10));
		this.source
			.linkTo(KafkaDestination.builder(Row.class)
				.config(Map.of("bootstrap.servers", "127.0.0.1:" + proxy.port()))
				.topic(out)
				.transactional(true)
				.build())
			.execute();
		assertThat(kafka.values(out)).hasSize(10);
		assertThat(proxy.timesHidden()).isPositive();
	}

}
