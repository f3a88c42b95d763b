package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.jdbc.Outbox;
import dev.sluice.json.simulation.Simulator;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Streams between declared topics, tables and files, from YAML alone.
 */
@Execution(ExecutionMode.CONCURRENT)
class TableAndFileStreamTests {

	private final TestCluster cluster = TestCluster.shared();

	private final String group = TestCluster.uniqueName();

	private final TestDatabase database = TestDatabase.each().reduce((first, second) -> second).orElseThrow();

	private final JdbcTemplate jdbc = this.database.jdbc();

	@TempDir
	Path folder;

	@ParameterizedTest
	@ValueSource(strings = { "source: customers", "source: customers, processors: [ { generator: copy_input } ]",
			"input-topic: '${topic}', group-id: '${topic}'" })
	void aTopicIsKeptInStepWithATableExactlyOnce(String input) {
		String topic = this.cluster.topic(1);
		this.jdbc.execute("create table customers (id integer primary key, full_name varchar(20))");
		this.cluster.send(List.of(record(topic, "1", "{\"id\":1,\"fullName\":\"Ann\"}"),
				record(topic, "2", "{\"id\":2,\"fullName\":\"Bo\"}"), record(topic, "1", null),
				record(topic, "2", "{\"id\":2,\"fullName\":\"Bob\"}")));
		app("""
				topic: %s
				sluice:
				  sources.customers: { topic: "${topic}", group-id: %s }
				  destinations.customer-table: { table: customers }
				  streams.sync: { %s, destination: customer-table, require: exactly-once }
				""".formatted(topic, this.group, input)).run((context) -> eventually().until(
				() -> this.jdbc.queryForList("select full_name from customers", String.class), List.of("Bob")::equals));
	}

	@Test
	void aPatternIsCopiedIntoAMatchingTopicWithItsPartitions() {
		String topic = this.cluster.topic(3);
		String copy = this.cluster.topic(topic + "-copy", 3, Map.of());
		this.cluster.send(List.of(new ProducerRecord<>(topic, 2, null, TestCluster.bytes("not JSON"))));
		app("""
				sluice:
				  sources.all: { topic-pattern: "%s.*", group-id: %s, type: "byte[]" }
				  destinations.archive: { topic: %s, keep-partitions: true, type: "byte[]" }
				  streams.copy: { source: all, destination: archive, auto-start: false }
				""".formatted(topic, this.group, copy)).run((context) -> {
			Network network = context.getBean(Streams.class).network("copy");
			assertThat(List.of(network.execute().read(), network.execute().read())).containsExactly(1L, 0L);
		});
		assertThat(this.cluster.read(copy)).extracting(ConsumerRecord::partition).containsExactly(2);
	}

	@Test
	void aScheduleExportsEachNewRowOfAQueryOnceAsMaskedCsv() {
		this.jdbc.execute("create table orders (id bigint generated always as identity primary key, card varchar(20))");
		this.jdbc.update("insert into orders (card) values ('41112222')");
		Path out = this.folder.resolve("out");
		app("""
				sluice:
				  sources.orders: { query: "select * from orders", order-by: id, group-id: export }
				  destinations.exports: { directory: '%s', format: csv, separator: ";" }
				  streams.nightly:
				    source: orders
				    destination: exports
				    schedule: "* * * * * *"
				    require: exactly-once
				    processors: [ { generator: copy_input }, { generator: mask_field, field: $.card, keep_last: 2 } ]
				""".formatted(out)).run((context) -> {
			eventually().ignoreExceptions().until(() -> lines(out), List.of("id;card", "1;****22")::equals);
			this.jdbc.update("insert into orders (card) values ('41113333')");
			eventually().until(() -> lines(out), List.of("id;card", "1;****22", "id;card", "2;****33")::equals);
		});
	}

	@Test
	void aFolderReachesATopicOnceAcrossRestartsWithoutFurtherSettings() throws IOException {
		String topic = this.cluster.topic(1);
		Path in = Files.createDirectory(this.folder.resolve("in"));
		ApplicationContextRunner app = app("""
				sluice:
				  sources.partner: { path: '%s', group-id: %s, type: %s, settle-time: 0s }
				  destinations.numbers: { topic: %s }
				  streams.import:
				    source: partner
				    destination: numbers
				    mode: once
				    processors: [ { generator: set_key, field: $.n } ]
				""".formatted(in, this.group, Row.class.getName(), topic));
		Files.writeString(in.resolve("a.csv"), "n\n0\n1\n");
		app.run((context) -> assertThat(result(context, "import").delivery()).isEqualTo(Delivery.EXACTLY_ONCE));
		Files.writeString(in.resolve("b.jsonl"), "{\"n\":2}\n");
		app.run((context) -> assertThat(result(context, "import").read()).isOne());
		assertThat(this.cluster.values(topic)).isEqualTo(Row.json(0, 3));
		assertThat(this.cluster.read(topic)).extracting((each) -> TestCluster.text(each.key()))
			.containsExactly("0", "1", "2");
	}

	@Test
	void aBadLineGoesToTheDeadLetterDestinationAndTheRestThroughAStatement() throws IOException {
		this.jdbc.execute("create table numbers (n integer)");
		Path in = Files.writeString(this.folder.resolve("in.jsonl"), "{\"n\":1}\nbroken\n{\"n\":2}\n");
		Path bad = this.folder.resolve("bad");
		ApplicationContextRunner app = app(
				"""
						sluice:
						  sources.partner: { path: '%s', group-id: import, settle-time: 0s }
						  destinations:
						    numbers: { sql: "insert into numbers values (:n)" }
						    bad-lines: { directory: '%s', format: json-lines, type: dev.sluice.flow.DeadLetter }
						  streams.import:
						    { source: partner, destination: numbers, mode: once, on-error: dead-letter, dead-letter-destination: bad-lines }
						"""
					.formatted(in, bad));
		app.run((context) -> assertThat(result(context, "import").deadLettered()).isOne());
		app.run((context) -> assertThat(result(context, "import").read()).isZero());
		assertThat(this.jdbc.queryForList("select n from numbers", Integer.class)).containsExactly(1, 2);
		assertThat(lines(bad)).singleElement()
			.asString()
			.contains("in.jsonl", Base64.getEncoder().encodeToString(bytes("broken")));
	}

	@Test
	void anyNumberOfRecordsThatAreNoJsonAreBadRecordsAndNoOutage() {
		String topic = this.cluster.topic(1);
		this.jdbc.execute("create table numbers (n integer primary key)");
		this.cluster.write(topic, Collections.nCopies(30, "broken"));
		app("""
				sluice:
				  destinations.numbers: { table: numbers }
				  streams.load: { input-topic: %s, group-id: %s, destination: numbers, mode: once, on-error: skip }
				""".formatted(topic, this.group))
			.run((context) -> assertThat(result(context, "load").skipped()).isEqualTo(30));
	}

	@Test
	void routesAreWrittenLikeTheDeclaredTopicAndSimulationsNameItsTopic() throws IOException {
		String small = this.cluster.topic(1);
		String large = this.cluster.topic(1);
		Path cases = Files.createDirectories(this.folder.resolve("simulations/split"));
		Files.writeString(cases.resolve("small"),
				"[Input]\n{\"n\":0}\n[Expected]\n{\"n\":0}\n[Expected Topics]\n" + small);
		app("""
				sluice:
				  destinations.small: { topic: %s, transactional: true }
				  streams.split:
				    source: rows
				    destination: small
				    mode: once
				    require: atomic-writes
				    processors: [ { generator: route, topic: %s, field: $.n, at_least: 2 } ]
				""".formatted(small, large)).withUserConfiguration(OwnSource.class).run((context) -> {
			assertThat(result(context, "split").written()).isEqualTo(3);
			assertThat(context.getBean(Simulator.class).run(cases.getParent()).text()).contains("1 passed, 0 failed");
		});
		assertThat(this.cluster.values(small)).isEqualTo(Row.json(0, 2));
		assertThat(this.cluster.values(large)).isEqualTo(Row.json(2, 3));
	}

	@Test
	void theOutboxsRelayRunsByItselfUnlessItsNetworkIsTurnedOff() {
		String topic = this.cluster.topic(1);
		ApplicationContextRunner app = app("sluice.outbox: { enabled: true }");
		app.withPropertyValues("sluice.networks.outbox-relay.auto-start=false").run((context) -> {
			new TransactionTemplate(new DataSourceTransactionManager(context.getBean(DataSource.class)))
				.executeWithoutResult((status) -> context.getBean(Outbox.class).add(topic, "k", new Row(1)));
			assertThat(context.getBean(Streams.class).run("outboxRelay")).isEmpty();
		});
		app.run((context) -> eventually().until(() -> this.cluster.values(topic), Row.json(1, 2)::equals));
	}

	private ApplicationContextRunner app(String yaml) {
		return StreamApps.onBroker(this.folder, yaml)
			.withPropertyValues("sluice.jdbc.initialize-schema=always")
			.withBean(DataSource.class, this.database::dataSource);
	}

	private static RunResult result(ApplicationContext context, String stream) {
		return context.getBean(Streams.class).run(stream).orElseThrow().await();
	}

	private static ProducerRecord<byte[], byte[]> record(String topic, String key, String value) {
		return new ProducerRecord<>(topic, bytes(key), (value != null) ? bytes(value) : null);
	}

	private static List<String> lines(Path folder) throws IOException {
		List<String> lines = new ArrayList<>();
		try (Stream<Path> files = Files.list(folder)) {
			for (Path file : files.filter((each) -> !each.getFileName().toString().startsWith(".")).sorted().toList()) {
				lines.addAll(Files.readAllLines(file));
			}
		}
		return lines;
	}

	@Configuration(proxyBeanMethods = false)
	static class OwnSource {

		@Bean
		MemorySource<Row> rows() {
			return MemorySource.of(Row.range(0, 3));
		}

	}

}
