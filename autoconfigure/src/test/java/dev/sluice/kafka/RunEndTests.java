package dev.sluice.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class RunEndTests extends BrokerTests {

	@ParameterizedTest
	@CsvSource({ "consumer,500", "consumer,1", "classic,500", "classic,1" })
	void aRunEndsPastMarkersAndAbortedRecordsWithNoLag(String protocol, int pollRecords) {
		String topic = this.kafka.topic(2);
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("transactional.id", this.group)) {
			producer.initTransactions();
			sendInTransaction(producer, topic, Row.json(0, 10));
			producer.commitTransaction();
			sendInTransaction(producer, topic, Row.json(10, 15));
			producer.abortTransaction();
		}
		eventually().until(() -> this.kafka.endOffsets(topic).containsValue(17L));
		assertThat(this.kafka.values(topic)).hasSize(10);
		RunResult result = source(topic, "group.protocol", protocol, "max.poll.records", pollRecords, "isolation.level",
				"read_uncommitted")
			.build()
			.linkTo(this.memory)
			.execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 10));
		assertThat(result.remaining()).isZero();
		assertThat(this.kafka.lag(this.group, topic)).isZero();
	}

	private static void sendInTransaction(KafkaProducer<byte[], byte[]> producer, String topic, List<String> values) {
		producer.beginTransaction();
		values.forEach((value) -> TestCluster
			.get(producer.send(new ProducerRecord<>(topic, 0, null, TestCluster.bytes(value)))));
	}

	@Test
	void recordsWrittenDuringARunGoToTheNext() {
		String topic = topicOf(3, 30);
		KafkaSource<Row> source = source(topic, "max.poll.records", 2, "max.partition.fetch.bytes", 1).build();
		RunResult first = source.map((row) -> {
			if (row.n() < 5) {
				this.kafka.write(topic, Row.json(30 + 6 * row.n(), 36 + 6 * row.n()));
			}
			return row;
		}).linkTo(this.memory).buffer(2, 1000).execute();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 30));
		assertThat(first.remaining()).isEqualTo(30);
		source.linkTo(this.memory).execute();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 60));
	}

	@Test
	void limitedRunsTakeExactlyTheLimitFromEveryPartitionUntilNothingIsLeft() {
		String topic = topicOf(4, 200);
		Network network = source(topic, "max.poll.records", 500).limit(7).build().linkTo(this.memory);
		for (int left = 200; left > 0; left -= 7) {
			RunResult result = network.execute();
			assertThat(result.read()).isEqualTo(Math.min(7, left));
			assertThat(result.remaining()).isEqualTo(Math.max(0, left - 7));
			LongSummaryStatistics offsets = this.kafka.committed(this.group)
				.values()
				.stream()
				.mapToLong((n) -> n)
				.summaryStatistics();
			assertThat(offsets.getMax() - offsets.getMin()).isLessThanOrEqualTo(2);
		}
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 200));
	}

	@Test
	void aLimitCountsRecordsAndNotOffsets() {
		String topic = this.kafka.topic(2);
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("transactional.id", this.group)) {
			producer.initTransactions();
			sendInTransaction(producer, topic, Row.json(100, 120));
			producer.abortTransaction();
		}
		this.kafka.send(Row.json(0, 20)
			.stream()
			.map((json) -> new ProducerRecord<byte[], byte[]>(topic, 1, null, TestCluster.bytes(json)))
			.toList());
		assertThat(this.kafka.values(topic)).hasSize(20);
		source(topic).limit(12).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 12));
	}

	@Test
	void eachRunStartsWhereTheLastStopped() {
		String topic = topicOf(2, 10);
		Network network = source(topic).build().linkTo(this.memory);
		assertThat(network.execute().read()).isEqualTo(10);
		assertThat(network.execute().read()).isZero();
		this.kafka.write(topic, Row.json(10, 15));
		assertThat(network.execute().read()).isEqualTo(5);
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 15));
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aRunThatReadsNothingStillCommitsSoThatItsOffsetsDoNotExpire(boolean transactional) {
		String topic = topicOf(1, 3);
		Network network = source(topic).build()
			.linkTo(destination(this.kafka.topic(1)).transactional(transactional).build());
		network.execute();
		TopicPartition partition = new TopicPartition(topic, 0);
		eventually().ignoreExceptions()
			.until(() -> TestCluster.get(this.kafka.admin()
				.alterConsumerGroupOffsets(this.group, Map.of(partition, new OffsetAndMetadata(3, "old")))
				.all()) == null);
		assertThat(network.execute().read()).isZero();
		eventually().until(() -> TestCluster
			.get(this.kafka.admin().listConsumerGroupOffsets(this.group).partitionsToOffsetAndMetadata())
			.get(partition)
			.metadata()
			.startsWith("sluice"));
	}

	@Test
	void anOffsetPastAnOpenTransactionIsNoGap() {
		String topic = this.kafka.topic(1);
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("transactional.id", this.group)) {
			producer.initTransactions();
			sendInTransaction(producer, topic, Row.json(0, 5));
			TestCluster.get(this.kafka.admin()
				.alterConsumerGroupOffsets(this.group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(5)))
				.all());
			assertThat(source(topic).build().linkTo(this.memory).execute().read()).isZero();
		}
		assertThat(committed(topic)).isEqualTo(5);
	}

	@Test
	void aStreamWaitsForItsFromToCome() {
		String topic = this.kafka.topic(1);
		Instant from = Instant.now().plusSeconds(600);
		try (Run run = source(topic).from(from).build().linkTo(this.memory).start()) {
			eventually().until(() -> !this.kafka.committed(this.group).isEmpty());
			this.kafka.write(topic, Row.json(0, 3));
			this.kafka.send(List.of(new ProducerRecord<>(topic, 0, from.toEpochMilli() + 1, null,
					TestCluster.bytes(new Row(3).json()))));
			eventually().until(() -> run.status().result().read() > 0);
		}
		assertThat(this.memory.rows()).isEqualTo(Row.range(3, 4));
	}

	@Test
	void anEmptyTopicGivesZero() {
		RunResult result = source(this.kafka.topic(3)).build().linkTo(this.memory).execute();
		assertThat(List.of(result.read(), result.written(), result.remaining())).containsOnly(0L);
	}

	@Test
	void severalTopicsAreReadInOneRun() {
		String other = this.kafka.topic(1);
		this.kafka.write(other, Row.json(5, 9));
		source(other).topic(topicOf(2, 5), other).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 9));
	}

	@Test
	void fromAndUntilBoundARunAndTheGroupsOffsetWinsWhereItIsLater() {
		String topic = this.kafka.topic(1);
		Instant start = Instant.ofEpochMilli(System.currentTimeMillis() - 600_000);
		this.kafka.send(Row.range(0, 20)
			.stream()
			.map((row) -> new ProducerRecord<byte[], byte[]>(topic, 0, start.plusSeconds(row.n()).toEpochMilli(), null,
					TestCluster.bytes(row.json())))
			.toList());
		RunResult result = source(topic).from(start.plusSeconds(5))
			.until(start.plusSeconds(10))
			.build()
			.linkTo(this.memory)
			.execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(5, 10));
		assertThat(result.remaining()).isEqualTo(10);
		source(topic).from(start).until(start.plusSeconds(15)).build().linkTo(this.memory).start().await();
		assertThat(this.memory.rows()).isEqualTo(Row.range(5, 15));
		assertThat(source(topic).from(Instant.now()).build().linkTo(this.memory).execute().read()).isZero();
	}

	@Test
	void aNewGroupStartsAtTheEndOnlyIfItIsToldTo() {
		String topic = topicOf(1, 5);
		Network network = source(topic, "auto.offset.reset", "latest").build().linkTo(this.memory);
		network.execute();
		this.kafka.write(topic, Row.json(5, 7));
		network.execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(5, 7));
	}

	@Test
	void deletedRecordsAreAnErrorThatNamesThemUnlessGapsAreSkipped() {
		String topic = topicOf(1, 60);
		source(topic).limit(10).build().linkTo(Destination.discard()).execute();
		TestCluster.get(this.kafka.admin()
			.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(50)))
			.all());
		assertThatExceptionOfType(OffsetGapException.class)
			.isThrownBy(source(topic, "auto.offset.reset", "earliest").build().linkTo(this.memory)::execute)
			.withMessageContainingAll("40 records", topic, "offsets 10 to 49", "skip-gaps");
		assertThat(committed(topic)).isEqualTo(10);
		RunResult result = source(topic).skipGaps(true).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(50, 60));
		assertThat(result.missed()).isEqualTo(40);
	}

	@Test
	void recordsDeletedDuringARunAreAnErrorToo() {
		String topic = this.kafka.topic(1);
		for (int n = 0; n < 12; n++) {
			this.kafka.write(topic, Row.json(n, n + 1));
		}
		Network network = source(topic, "max.partition.fetch.bytes", 1).build().map((row) -> {
			TestCluster.get(this.kafka.admin()
				.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(11)))
				.all());
			return row;
		}).linkTo(this.memory).buffer(1, 1000);
		assertThatExceptionOfType(OffsetGapException.class).isThrownBy(network::execute)
			.withMessageContaining("to 10)");
		assertThat(committed(topic)).isEqualTo(this.memory.rows().size());
	}

	@Test
	void whatCompactionHasRemovedIsNoGap() {
		String topic = this.kafka.topic(TestCluster.uniqueName(), 1,
				Map.of("cleanup.policy", "compact", "segment.ms", "100", "min.cleanable.dirty.ratio", "0"));
		this.kafka.send(Row.range(0, 20).stream().map((row) -> record(topic, "same", row.json())).toList());
		source(topic).limit(5).build().linkTo(Destination.discard()).execute();
		// Only a segment that has been rolled is compacted, and only a new record rolls
		// it.
		eventually().pollInterval(Duration.ofMillis(300)).until(() -> {
			this.kafka.send(List.of(record(topic, "other", new Row(99).json())));
			return this.kafka.read(topic).get(0).offset() == 19;
		});
		source(topic).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).startsWith(new Row(19), new Row(99));
	}

	@Test
	void anOffsetPastTheEndOfARecreatedTopicIsAnError() {
		String topic = topicOf(1, 3);
		TestCluster.get(this.kafka.admin()
			.alterConsumerGroupOffsets(this.group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(99)))
			.all());
		assertThatExceptionOfType(OffsetGapException.class)
			.isThrownBy(source(topic).build().linkTo(this.memory)::execute)
			.withMessageContainingAll("offset 99", "past the end");
	}

	@Test
	void inheritedAutoCommitNeverCommitsWhatASinkFailedToWrite() {
		String topic = topicOf(2, 20);
		KafkaSource<Row> source = source(topic, "enable.auto.commit", true, "auto.commit.interval.ms", 100).build();
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(source.linkTo(Destination.<Row>ofBatches((rows) -> {
				Waits.work(1500);
				throw new IllegalStateException();
			}))::execute);
		source.linkTo(this.memory).execute();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(0, 20));
	}

}
