package dev.sluice.kafka;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.kafka.support.KafkaHeaders;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ReplayTests extends BrokerTests {

	private final Set<Integer> failing = ConcurrentHashMap.newKeySet();

	private Network network(KafkaSource.Builder<Row> source, Destination<Row> destination) {
		return source.build().map((row) -> {
			if (this.failing.contains(row.n())) {
				throw new InvalidRowException("the " + this.failing.size() + " are refused");
			}
			return row;
		}).linkTo(destination).onError(ErrorPolicy.deadLetter());
	}

	/** Turns some rows into letters, and then repairs the step. */
	private Network afterIncident(Network network, Integer... bad) {
		this.failing.addAll(List.of(bad));
		assertThat(network.execute().deadLettered()).isEqualTo(bad.length);
		this.failing.clear();
		return network;
	}

	private static List<Long> offsets(List<DeadLetter> letters) {
		return letters.stream().map((letter) -> letter.origin().offset()).toList();
	}

	private static Predicate<DeadLetter> at(long offset) {
		return (letter) -> letter.origin().offset() == offset;
	}

	private List<Row> replayedSince(int earlier) {
		return this.memory.rows().subList(earlier, this.memory.rows().size());
	}

	@Test
	void listingShowsWhatIsPendingAndChangesNothing() {
		String topic = topicOf(1, 10);
		Network network = network(source(topic), this.memory);
		assertThat(network.deadLetters()).isEmpty();
		afterIncident(network, 2, 5, 7);
		assertThat(offsets(network.deadLetters())).containsExactly(2L, 5L, 7L);
		assertThat(network.deadLetters(1)).singleElement().satisfies((letter) -> {
			assertThat(letter.value()).asString().isEqualTo("{\"n\":2}");
			assertThat(letter.reason()).contains("the 3 are refused");
		});
		assertThat(groups()).doesNotContain(this.group + "-replay");
		assertThat(network.replay().written()).isEqualTo(3);
		assertThat(network.deadLetters()).isEmpty();
	}

	@Test
	void lettersThatAreNotChosenStayPendingInOrderWithTheirFirstReason() {
		Network network = afterIncident(network(source(topicOf(1, 10)), this.memory), 2, 5, 7, 8);
		List<DeadLetter> before = network.deadLetters();
		RunResult result = network.replay(at(7));
		assertThat(result)
			.extracting(RunResult::read, RunResult::written, RunResult::deadLettered, RunResult::remaining)
			.containsExactly(1L, 1L, 0L, 3L);
		assertThat(network.deadLetters()).usingRecursiveFieldByFieldElementComparator()
			.containsExactly(before.get(0), before.get(1), before.get(3));
		network.replay();
		assertThat(replayedSince(6)).extracting(Row::n).containsExactly(7, 2, 5, 8);
	}

	@Test
	void aLetterThatFailsAgainIsNamedWithTheRecordThatItStandsFor() {
		String topic = topicOf(1, 10);
		KafkaSource.Builder<Row> source = source(topic);
		afterIncident(network(source, this.memory), 7);
		Destination<Row> refusing = Destination.ofBatches((rows) -> {
			throw new InvalidRowException("No price");
		});
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(source.build().linkTo(refusing)::replay)
			.withMessageContaining(
					topic + "-dlt, partition 0, offset 0 (first read at topic " + topic + ", partition 0, offset 7)");
	}

	@Test
	void soIsALetterWhoseRefusalCostsTheTransaction() {
		String topic = topicOf(1, 10);
		KafkaSource.Builder<Row> source = source(topic);
		afterIncident(network(source, this.memory), 7, 8);
		// Only the second row shows that this error is not about the statement.
		JdbcDestination<Row> refusing = JdbcDestination.<Row>builder(TestDatabase.h2("mem:").dataSource())
			.writer((rows) -> {
				if (rows.contains(new Row(7))) {
					throw new UncategorizedSQLException("insert", null, new SQLException("Not allowed", "42501"));
				}
			})
			.build();
		Network network = source.build().linkTo(refusing);
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::replay)
			.withMessageContainingAll("42501",
					topic + "-dlt, partition 0, offset 0 (first read at topic " + topic + ", partition 0, offset 7)");
		assertThat(offsets(network.deadLetters())).containsExactly(7L, 8L);
	}

	@Test
	void choosingTheFirstLettersOrNoneCopiesNothing() {
		String topic = topicOf(1, 10);
		Network network = afterIncident(network(source(topic), this.memory), 2, 5, 7);
		assertThat(network.replay((letter) -> false).read()).isZero();
		assertThat(network.replay(at(2)).read()).isOne();
		assertThat(offsets(network.deadLetters())).containsExactly(5L, 7L);
		assertThat(this.kafka.values(topic + "-dlt")).hasSize(3);
	}

	@Test
	void aChosenReplayThatFailsLosesAndDoublesNoLetter() {
		String out = this.kafka.topic(1);
		Network network = afterIncident(network(source(topicOf(1, 6)), destination(out).transactional(true).build()), 1,
				3, 4);
		this.failing.add(3);
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(() -> network.onError(ErrorPolicy.fail()).replay(at(3)));
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> network.replay((letter) -> {
			throw new IllegalStateException("secret");
		})).withMessageContaining("predicate").withMessageNotContaining("secret");
		this.failing.clear();
		assertThat(offsets(network.deadLetters())).containsExactlyInAnyOrder(1L, 3L, 4L);
		for (int i = 0; i < 4; i++) {
			network.limit(1).replay();
		}
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 6));
	}

	@Test
	void aChosenReplayIsRefusedWhileAnotherReplayIsAtWork() {
		Network network = afterIncident(network(source(topicOf(1, 3)), this.memory), 0, 1);
		AtomicInteger asked = new AtomicInteger();
		network.replay((letter) -> {
			assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> network.replay(at(1)))
				.withMessageContainingAll(this.group + "-replay", "at work");
			return asked.getAndIncrement() == 0;
		});
		assertThat(asked).hasValue(2);
		assertThat(offsets(network.deadLetters())).containsExactly(1L);
	}

	@Test
	void theSourcesLimitHoldsAndNoPartitionIsStarved() {
		String topic = this.kafka.topic(2);
		this.kafka.send(IntStream.range(0, 4)
			.mapToObj((n) -> new ProducerRecord<>(topic, n % 2, TestCluster.bytes("k"),
					TestCluster.bytes(new Row(n).json())))
			.toList());
		afterIncident(network(source(topic), this.memory), 0, 1, 2, 3);
		Network limited = network(source(topic).limit(1), this.memory);
		this.failing.addAll(List.of(0, 2));
		for (int i = 0; i < 4; i++) {
			assertThat(limited.replay().read()).isOne();
		}
		assertThat(this.memory.rows()).extracting(Row::n).containsExactly(1, 3);
		assertThat(limited.deadLetters()).hasSize(2);
	}

	@Test
	void anySequenceOfChosenAndLimitedReplaysAppliesEachLetterOnce() {
		String topic = topicOf(3, 40);
		Network network = afterIncident(network(source(topic), this.memory),
				IntStream.range(0, 40).boxed().toArray(Integer[]::new));
		// A run that died before its commit writes its letters again.
		this.kafka.send(this.kafka.read(topic + "-dlt")
			.stream()
			.limit(15)
			.map((letter) -> new ProducerRecord<>(letter.topic(), letter.partition(), letter.key(), letter.value(),
					letter.headers()))
			.toList());
		Random random = new Random(20);
		for (int i = 0; i < 6; i++) {
			int divisor = 1 + random.nextInt(3);
			int limit = 1 + random.nextInt(8);
			Predicate<DeadLetter> chosen = (letter) -> letter.origin().offset() % divisor == 0;
			long expected = Math.min(limit, network.deadLetters().stream().filter(chosen).count());
			assertThat(network.limit(limit).replay(chosen).written()).isEqualTo(expected);
			assertThat(network.deadLetters()).hasSize(40 - this.memory.rows().size());
		}
		network.replay();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 40));
	}

	@Test
	void aLetterWithoutHeadersKeepsItsIdentityWhenItIsCopied() {
		String topic = this.kafka.topic(1);
		this.kafka.write(this.kafka.topic(topic + "-dlt", 1, Map.of()), Row.json(0, 3));
		Network network = network(source(topic), this.memory);
		network.replay(at(1));
		assertThat(offsets(network.deadLetters())).containsExactly(0L, 2L);
		network.replay();
		assertThat(this.memory.rows()).extracting(Row::n).containsExactly(1, 0, 2);
	}

	@Test
	void aLongListFetchesItsLettersPageByPage() {
		String topic = this.kafka.topic(1);
		String letters = this.kafka.topic(topic + "-dlt", 1, Map.of());
		this.kafka.write(letters, IntStream.range(0, 70).mapToObj((n) -> n + " ".repeat(500_000)).toList());
		List<DeadLetter> pending = network(source(topic), this.memory).deadLetters();
		assertThat(pending.stream().map((letter) -> TestCluster.text(letter.value()).trim()))
			.isEqualTo(IntStream.range(0, 70).mapToObj(String::valueOf).toList());
		TestCluster.get(this.kafka.admin()
			.deleteRecords(Map.of(new TopicPartition(letters, 0), RecordsToDelete.beforeOffset(45)))
			.all());
		assertThat(pending.get(0).origin().offset()).isZero();
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> pending.get(40))
			.withMessageContaining("deleted");
	}

	@ParameterizedTest
	@CsvSource({ "compact, 2", "delete, 0" })
	void aLetterOfACompactedTopicIsSupersededByALaterRecordOfItsKey(String policy, int superseded) {
		String topic = this.kafka.topic(TestCluster.uniqueName(), 1, Map.of("cleanup.policy", policy));
		this.kafka.send(List.of(record(topic, "deleted", "{\"n\":0}"), record(topic, "changed", "{\"n\":1}"),
				record(topic, "same", "{\"n\":2}"), record(topic, "changed", "{\"n\":3}"),
				new ProducerRecord<>(topic, TestCluster.bytes("deleted"), null)));
		Network network = afterIncident(network(source(topic), this.memory), 0, 1, 2);
		assertThat(network.replay()).extracting(RunResult::read, RunResult::superseded, RunResult::written)
			.containsExactly(3L, (long) superseded, 3L - superseded);
		assertThat(replayedSince(1)).isEqualTo(Row.range(superseded, 3));
		assertThat(network.deadLetters()).isEmpty();
	}

	@Test
	void aLetterIsSupersededWhereItsRecordIsGoneOrItsKeyHasMovedToANewPartition() {
		String topic = this.kafka.topic(TestCluster.uniqueName(), 2, Map.of("cleanup.policy", "compact"));
		byte[] key = TestCluster.bytes("moved");
		byte[] row = TestCluster.bytes("{\"n\":0}");
		// An aborted record leaves the same hole as one that compaction has removed.
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("transactional.id", this.group)) {
			producer.initTransactions();
			producer.beginTransaction();
			TestCluster.get(producer.send(new ProducerRecord<>(topic, 0, TestCluster.bytes("gone"), row)));
			producer.abortTransaction();
		}
		long now = System.currentTimeMillis();
		this.kafka.send(List.of(new ProducerRecord<>(topic, 0, now - 9, key, row),
				new ProducerRecord<>(topic, 1, now, key, TestCluster.bytes("{\"n\":1}"))));
		Network network = afterIncident(network(source(topic), this.memory), 0);
		ProducerRecord<byte[], byte[]> letter = new ProducerRecord<>(topic + "-dlt", 0, TestCluster.bytes("gone"), row);
		letter.headers()
			.add(KafkaHeaders.DLT_ORIGINAL_TOPIC, TestCluster.bytes(topic))
			.add(KafkaHeaders.DLT_ORIGINAL_OFFSET, new byte[8]);
		this.kafka.send(List.of(letter));
		assertThat(network.replay()).extracting(RunResult::superseded, RunResult::written).containsExactly(2L, 0L);
	}

	@Test
	void lettersThatATableHasTakenAreNotListedAfterTheirGroupIsDeleted() {
		TestDatabase database = TestDatabase.h2("mem:");
		database.jdbc().execute("create table numbers (n int)");
		Network network = afterIncident(network(source(topicOf(1, 5)),
				JdbcDestination.<Row>builder(database.dataSource()).sql("insert into numbers values (:n)").build()), 1,
				2, 3);
		assertThat(network.replay(at(2)).delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		deleteGroup(this.group + "-replay");
		assertThat(offsets(network.deadLetters())).containsExactly(1L, 3L);
		network.replay();
		assertThat(database.jdbc().queryForList("select n from numbers order by n", Integer.class)).containsExactly(0,
				1, 2, 3, 4);
	}

}
