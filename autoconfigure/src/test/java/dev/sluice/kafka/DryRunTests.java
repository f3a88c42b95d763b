package dev.sluice.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileSource;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.jdbc.Outbox;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

class DryRunTests extends BrokerTests {

	@TempDir
	Path folder;

	private List<Row> preview(Network network) {
		MemoryDestination<Row> shown = new MemoryDestination<>();
		network.dryRun(shown);
		return shown.rows();
	}

	private List<Path> files() throws IOException {
		try (Stream<Path> all = Files.walk(this.folder)) {
			return all.sorted().toList();
		}
	}

	@Test
	void aDryRunCountsWhatARealOneWouldAndCreatesNothing() {
		String topic = topicOf(3, 30);
		String out = topic + ".out";
		Network network = source(topic).build()
			.filter((row) -> row.n() >= 10)
			.map(failingOn(17))
			.linkTo(destination(out).transactional(true).build())
			.onError(ErrorPolicy.deadLetter())
			.require(Delivery.EXACTLY_ONCE);
		RunResult dry = network.dryRun();
		assertThat(preview(network)).hasSize(19);
		assertThat(groups()).doesNotContain(this.group);
		assertThat(TestCluster.get(this.kafka.admin().listTopics().names())).doesNotContain(out, topic + "-dlt");
		this.kafka.topic(out, 1, Map.of());
		assertThat(List.of(dry, network.execute()))
			.extracting(RunResult::read, RunResult::filtered, RunResult::written, RunResult::deadLettered)
			.containsOnly(tuple(30L, 10L, 19L, 1L));
		assertThat(network.dryRun().read()).isZero();
	}

	@Test
	void aDryRunStartsAtTheGroupsOffsetAndLeavesARunningStreamAlone() {
		String topic = topicOf(1, 5);
		KafkaSource<Row> source = source(topic, "group.instance.id", "one").build();
		Network network = source.linkTo(this.memory);
		try (Run stream = network.start()) {
			eventually().until(() -> committed(topic) == 5);
			stream.pause();
			eventually().until(() -> stream.status().inFlight() == 0);
			Optional<Integer> epoch = describe(this.group).groupEpoch();
			this.kafka.write(topic, Row.json(5, 9));
			assertThat(preview(network.limit(3))).isEqualTo(Row.range(5, 8));
			assertThat(describe(this.group).groupEpoch()).isEqualTo(epoch);
			assertThat(committed(topic)).isEqualTo(5);
			stream.resume();
			eventually().until(() -> this.memory.rows().equals(Row.range(0, 9)));
		}
	}

	@Test
	void aNewGroupThatStartsAtTheLatestRecordGetsNoOffsetFromADryRun() {
		String topic = topicOf(1, 5);
		assertThat(source(topic, "auto.offset.reset", "latest").build().linkTo(this.memory).dryRun().read()).isZero();
		assertThat(groups()).doesNotContain(this.group);
	}

	@Test
	void theDestinationThatShowsTheRowsKeepsNoPosition() throws IOException {
		Network network = source(topicOf(1, 4)).build().linkTo(this.memory);
		FileDestination<Row> export = FileDestination.builder(Row.class).directory(this.folder).build();
		network.dryRun(export);
		network.dryRun(export);
		assertThat(files()).filteredOn((file) -> file.toString().endsWith(".jsonl")).hasSize(2);
		assertThat(network.execute().read()).isEqualTo(4);
	}

	@ParameterizedTest
	@ValueSource(strings = { "topic", "table", "folder", "memory" })
	void aDryRunOfFilesStartsWhereverTheirPositionIsKeptAndMovesNoFile(String kind) throws IOException {
		TestDatabase database = TestDatabase.h2("mem:");
		Path input = Files.createDirectory(this.folder.resolve("in"));
		Files.write(input.resolve("a.jsonl"), Row.json(0, 5));
		Files.write(input.resolve("b.jsonl"), Row.json(5, 8));
		Network network = FileSource.builder(Row.class)
			.path(input)
			.groupId(this.group)
			.settleTime(Duration.ZERO)
			.deleteAfterCommit(true)
			.build()
			.linkTo(destinationOf(kind, database));
		List<Path> untouched = files();
		assertThat(preview(network)).isEqualTo(Row.range(0, 8));
		assertThat(files()).isEqualTo(untouched);
		assertThat(network.limit(3).execute().read()).isEqualTo(3);
		assertThat(preview(network)).isEqualTo(Row.range(3, 8));
		assertThat(network.execute().read()).isEqualTo(5);
	}

	@ParameterizedTest
	@ValueSource(strings = { "topic", "table", "folder", "memory" })
	void aDryRunOfAQueryStartsWhereverItsPositionIsKeptAndCreatesNoTable(String kind) {
		TestDatabase database = TestDatabase.h2("mem:");
		database.jdbc().execute("create table input (n int primary key) as select x - 1 from system_range(1, 8)");
		Network network = JdbcSource.builder(database.dataSource(), Row.class)
			.query("select n from input")
			.orderBy("n")
			.rowsCommitInOrder(true)
			.groupId(this.group)
			.build()
			.linkTo(destinationOf(kind, database));
		assertThat(preview(network)).isEqualTo(Row.range(0, 8));
		assertThat(database.jdbc().queryForList("show tables")).hasSize(2);
		assertThat(network.limit(3).execute().read()).isEqualTo(3);
		assertThat(preview(network)).isEqualTo(Row.range(3, 8));
		assertThat(network.execute().read()).isEqualTo(5);
	}

	private Destination<Row> destinationOf(String kind, TestDatabase database) {
		database.jdbc().execute("create table numbers (n int primary key)");
		return switch (kind) {
			case "topic" -> destination(this.kafka.topic(1)).transactional(true).build();
			case "table" -> JdbcDestination.<Row>builder(database.dataSource()).table("numbers").build();
			case "folder" -> FileDestination.builder(Row.class).directory(this.folder.resolve("out")).build();
			default -> this.memory;
		};
	}

	@Test
	void theOutboxsRelayRefusesADryRun() {
		Outbox outbox = Outbox.builder(TestDatabase.h2("mem:").dataSource()).build();
		assertThatExceptionOfType(SluiceException.class).isThrownBy(outbox.relay(this.kafka.config())::dryRun)
			.withMessageContaining("no dry run");
	}

}
