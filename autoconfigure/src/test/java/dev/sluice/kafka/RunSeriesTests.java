package dev.sluice.kafka;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileSource;
import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunSeries;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class RunSeriesTests extends BrokerTests {

	@TempDir
	Path folder;

	private List<String> members() {
		return describe(this.group).members().stream().map(MemberDescription::consumerId).toList();
	}

	private List<String> transactionalIds() {
		return TestCluster.get(this.kafka.admin().listTransactions().all())
			.stream()
			.map(TransactionListing::transactionalId)
			.filter((id) -> id.contains(this.group))
			.toList();
	}

	@ParameterizedTest
	@ValueSource(strings = { "consumer", "classic" })
	void eachRunHasItsOwnLimitEndAndCommitOnOneMember(String protocol) {
		String topic = topicOf(3, 0);
		Random random = new Random(21);
		Set<String> members = new HashSet<>();
		int written = 0;
		try (RunSeries runs = source(topic, "group.protocol", protocol).limit(40).build().linkTo(this.memory).open()) {
			for (int i = 0; i < 25; i++) {
				int more = random.nextInt(4) * random.nextInt(40);
				this.kafka.write(topic, Row.json(written, written + more));
				written += more;
				long expected = Math.min(40, written - this.memory.rows().size());
				RunResult result = runs.execute();
				assertThat(result.read()).isEqualTo(expected);
				assertThat(result.remaining()).isEqualTo(written - this.memory.rows().size())
					.isEqualTo(this.kafka.lag(this.group, topic));
				members.addAll(members());
			}
			while (runs.execute().remaining() > 0) {
				members.addAll(members());
			}
		}
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, written));
		assertThat(members).hasSize(1);
		eventually().until(() -> members().isEmpty());
	}

	@Test
	void recordsThatArriveDuringARunBelongToTheNext() {
		String topic = topicOf(1, 3);
		try (RunSeries runs = source(topic, "max.poll.records", 2).build().map((row) -> {
			this.kafka.write(topic, Row.json(row.n() + 3, row.n() + 4));
			return row;
		}).linkTo(this.memory).open()) {
			for (int i = 0; i < 3; i++) {
				assertThat(runs.execute().read()).isEqualTo(3);
			}
		}
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 9));
	}

	@Test
	void aTransactionalSeriesUsesOneIdAndAnEmptyRunMakesNoTransaction() {
		String topic = topicOf(2, 30);
		String out = this.kafka.topic(1);
		Network network = source(topic).limit(10)
			.build()
			.map(failingOn(4, 25))
			.linkTo(destination(out).transactional(true).build())
			.onError(ErrorPolicy.deadLetter().maxBadRecords(1));
		try (RunSeries runs = network.open()) {
			for (int i = 0; i < 3; i++) {
				assertThat(runs.execute()).extracting(RunResult::read, RunResult::delivery)
					.containsExactly(10L, Delivery.EXACTLY_ONCE);
			}
			assertThat(transactionalIds()).hasSize(1);
			assertThat(this.kafka.values(out)).hasSize(28).doesNotHaveDuplicates();
			assertThat(runs.execute().read()).isZero();
		}
		assertThat(network.execute().read()).isZero();
		assertThat(TestCluster.get(this.kafka.admin().listTransactions().all()))
			.filteredOn((listing) -> listing.transactionalId().contains(this.group))
			.extracting(TransactionListing::state)
			.hasSize(2)
			.contains(TransactionState.EMPTY);
	}

	@Test
	void anIdleSeriesLetsAnotherMemberHaveThePartitionsAndComesBackUnderItsId() {
		String topic = topicOf(1, 5);
		String out = this.kafka.topic(1);
		KafkaSource<Row> source = source(topic).build();
		try (RunSeries runs = source.linkTo(destination(out).transactional(true).build()).open()) {
			runs.execute();
			this.kafka.write(topic, Row.json(5, 10));
			assertThat(source.linkTo(this.memory).execute().read()).isEqualTo(5);
			this.kafka.write(topic, Row.json(10, 15));
			assertThat(runs.execute().read()).isEqualTo(5);
		}
		assertThat(this.kafka.values(out))
			.isEqualTo(Stream.of(Row.json(0, 5), Row.json(10, 15)).flatMap(List::stream).toList());
		assertThat(transactionalIds()).hasSize(1);
	}

	@ParameterizedTest
	@ValueSource(strings = { "table", "folder" })
	void aPositionInTheOutputMovesWithEachRunAndSurvivesAnotherMember(String kind) throws IOException {
		String topic = topicOf(2, 30);
		TestDatabase database = TestDatabase.h2("mem:");
		database.jdbc().execute("create table numbers (n int)");
		Network network = source(topic).limit(5)
			.build()
			.linkTo(kind.equals("table")
					? JdbcDestination.<Row>builder(database.dataSource()).sql("insert into numbers values (:n)").build()
					: FileDestination.builder(Row.class).directory(this.folder).build());
		try (RunSeries runs = network.open()) {
			runs.execute();
			runs.execute();
			network.execute();
			while (runs.execute().remaining() > 0) {
				assertThat(members()).hasSize(1);
			}
		}
		deleteGroup(this.group);
		assertThat(network.execute().read()).isZero();
		Source<Row> output = kind.equals("table")
				? MemorySource.of(database.jdbc().query("select n from numbers", (row, i) -> new Row(row.getInt(1))))
				: FileSource.builder(Row.class).path(this.folder).settleTime(Duration.ZERO).build();
		output.linkTo(this.memory).execute();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 30));
	}

	@Test
	void aFailedRunIsAbortedAndTheNextStartsAtTheLastCommit() {
		String topic = topicOf(1, 10);
		String out = this.kafka.topic(1);
		AtomicBoolean broken = new AtomicBoolean(true);
		try (RunSeries runs = source(topic).limit(5)
			.build()
			.map((row) -> broken.get() ? failingOn(7).apply(row) : row)
			.linkTo(destination(out).transactional(true).build())
			.open()) {
			runs.execute();
			assertThatExceptionOfType(BadRecordException.class).isThrownBy(runs::execute);
			broken.set(false);
			assertThat(runs.execute().read()).isEqualTo(5);
		}
		assertThat(this.kafka.values(out)).isEqualTo(Row.json(0, 10));
	}

	@Test
	void aRunSeesPartitionsAndTopicsThatAreNewSinceTheLast() {
		String topic = topicOf(1, 2);
		try (RunSeries runs = source(topic).topicPattern(topic + ".*").build().linkTo(this.memory).open()) {
			runs.execute();
			TestCluster.get(this.kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all());
			this.kafka.send(List.of(new ProducerRecord<>(topic, 1, null, TestCluster.bytes("{\"n\":2}"))));
			assertThat(runs.execute().read()).isOne();
			this.kafka.write(this.kafka.topic(topic + "-new", 1, Map.of()), Row.json(3, 5));
			assertThat(runs.execute().read()).isEqualTo(2);
			this.kafka.recreateTopic(topic, 2);
			this.kafka.write(topic, Row.json(5, 9));
			assertThat(runs.execute().read()).isEqualTo(4);
		}
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 9));
	}

	@Test
	void aSeriesLeavesItsGroupWhenItsApplicationStopsAndRefusesRunsOnceClosed() {
		SluiceRuntime runtime = new SluiceRuntime(List::of, JsonMapping::standard, null);
		RunSeries runs = source(topicOf(1, 2)).build().linkTo(this.memory).runtime(runtime).open();
		runs.execute();
		runtime.stopRuns();
		assertThat(members()).isEmpty();
		assertThat(runs.execute().read()).isZero();
		runs.close();
		assertThatExceptionOfType(RunCancelledException.class).isThrownBy(runs::execute);
	}

	@Test
	void aSourceThatIsNoTopicIsOpenedForEachRun() {
		try (RunSeries runs = MemorySource.of(Row.range(0, 2)).linkTo(this.memory).open()) {
			runs.execute();
			runs.execute();
		}
		assertThat(this.memory.rows()).extracting(Row::n).containsExactly(0, 1, 0, 1);
	}

}
