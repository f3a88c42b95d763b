package dev.sluice.kafka;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.junit.jupiter.api.Test;

import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.FatalException;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.kafka.LookupTable.State;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Threads;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class LookupTableTests extends BrokerTests {

	private static ProducerRecord<byte[], byte[]> row(String topic, int n) {
		return record(topic, String.valueOf(n), new Row(n).json());
	}

	private String tableOf(int partitions, int rows) {
		String topic = this.kafka.topic(TestCluster.uniqueName(), partitions, Map.of("cleanup.policy", "compact"));
		this.kafka.send(IntStream.range(0, rows).mapToObj((n) -> row(topic, n)).toList());
		return topic;
	}

	private LookupTable<Row> open(String topic, Object... settings) {
		return LookupTable.of(source(topic, settings).build());
	}

	@Test
	void isLoadedBeforeItsFirstAnswerFollowsChangesAndJoinsNoGroup() {
		String topic = tableOf(3, 5000);
		this.kafka.send(List.of(record(topic, "7", new Row(-7).json()), record(topic, "8", null)));
		try (LookupTable<Row> table = open(topic, "group.protocol", "consumer", "group.instance.id", "one")) {
			assertThat(table.get("7")).contains(new Row(-7));
			assertThat(table.get(8)).isEmpty();
			assertThat(table.get(4999L)).contains(new Row(4999));
			assertThat(table.get(null)).isEmpty();
			assertThat(table.status().rows()).isEqualTo(4999);
			this.kafka.send(List.of(record(topic, "1", new Row(-1).json()), record(topic, "2", null)));
			eventually().until(() -> table.get(1).orElseThrow().n() == -1 && table.get(2).isEmpty());
		}
		assertThat(TestCluster.get(this.kafka.admin().listGroups().all()))
			.noneMatch((found) -> found.groupId().equals(this.group));
	}

	@Test
	void findsARowThatWasWrittenJustBefore() {
		String topic = tableOf(3, 0);
		try (LookupTable<Row> table = open(topic);
				KafkaProducer<byte[], byte[]> producer = this.kafka.producer("linger.ms", 0)) {
			for (int n = 0; n < 50; n++) {
				assertThat(table.get(n)).isEmpty();
				TestCluster.get(producer.send(row(topic, n)));
				assertThat(table.get(n)).contains(new Row(n));
			}
		}
	}

	@Test
	void manyMissesShareTheirRoundTrips() {
		AtomicReference<KafkaMetric> requests = new AtomicReference<>();
		KafkaSource<Row> source = source(tableOf(2, 1))
			.adminContext((admin) -> admin.withMetricsReporter(new RequestCounter(requests)))
			.build();
		ExecutorService threads = Executors.newFixedThreadPool(8);
		try (LookupTable<Row> table = LookupTable.of(source)) {
			IntStream.range(0, 8)
				.mapToObj((thread) -> CompletableFuture
					.supplyAsync(() -> IntStream.range(1, 10_000).noneMatch((n) -> table.get(n).isPresent()), threads))
				.toList()
				.forEach((missed) -> assertThat(missed.join()).isTrue());
			double before = (double) requests.get().metricValue();
			assertThat(before).isLessThan(4000);
			RunResult run = source(topicOf(1, 5000)).build()
				.map((row) -> table.get(row.n()).orElse(null))
				.linkTo(this.memory)
				.execute();
			assertThat(run.skipped()).isEqualTo(4999);
			assertThat((double) requests.get().metricValue() - before).isLessThan(200);
		}
		finally {
			threads.shutdown();
		}
	}

	@Test
	void seesACommittedRowAtOnceAndNeverAnAbortedOrOpenOne() {
		String topic = tableOf(1, 0);
		try (LookupTable<Row> table = open(topic);
				KafkaProducer<byte[], byte[]> producer = this.kafka.producer("transactional.id", this.group)) {
			producer.initTransactions();
			for (int n = 0; n < 10; n++) {
				producer.beginTransaction();
				TestCluster.get(producer.send(row(topic, n)));
				if (n == 8) {
					assertThat(table.get(n)).isEmpty();
				}
				if (n % 2 == 0) {
					producer.commitTransaction();
				}
				else {
					producer.abortTransaction();
				}
				if (n == 8) {
					this.kafka.read(topic);
				}
				assertThat(table.get(n).isPresent()).isEqualTo(n % 2 == 0);
			}
		}
	}

	@Test
	void aKeyThatMovesToANewPartitionKeepsItsLatestRowOrDelete() {
		String topic = this.kafka.topic(2);
		long now = System.currentTimeMillis();
		this.kafka.send(List.of(new ProducerRecord<>(topic, 1, now, bytes("a"), bytes(new Row(1).json())),
				new ProducerRecord<>(topic, 1, now, bytes("b"), bytes(new Row(1).json())),
				new ProducerRecord<>(topic, 0, now, bytes("c"), bytes(new Row(1).json()))));
		try (LookupTable<Row> early = open(topic)) {
			early.catchUp();
			TestCluster.get(this.kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all());
			eventually().ignoreExceptions().until(() -> this.kafka.endOffsets(topic).size() == 3);
			this.kafka.send(List.of(new ProducerRecord<>(topic, 0, now + 1, bytes("a"), bytes(new Row(2).json())),
					new ProducerRecord<>(topic, 0, now + 1, bytes("b"), bytes(null)),
					new ProducerRecord<>(topic, 1, now + 1, bytes("c"), bytes(null)),
					new ProducerRecord<>(topic, 2, now + 1, bytes("d"), bytes(new Row(2).json()))));
			try (LookupTable<Row> late = open(topic)) {
				for (LookupTable<Row> table : List.of(early, late)) {
					assertThat(table.get("d")).contains(new Row(2));
					assertThat(table.get("b")).isEmpty();
					table.catchUp();
					assertThat(table.get("a")).contains(new Row(2));
					assertThat(table.get("c")).isEmpty();
				}
			}
		}
	}

	@Test
	void aRecreatedTopicReplacesAllRows() {
		String topic = tableOf(2, 10);
		try (LookupTable<Row> table = open(topic)) {
			table.catchUp();
			this.kafka.recreateTopic(topic, 1);
			this.kafka.send(IntStream.range(100, 150).mapToObj((n) -> row(topic, n)).toList());
			eventually().ignoreException(OutageException.class).until(() -> table.get(100).isPresent());
			assertThat(table.get(1)).isEmpty();
			assertThat(table.status().rows()).isEqualTo(50);
		}
	}

	@Test
	void aBadRecordFailsOnlyItsKeyUntilItIsReplaced() {
		String topic = this.kafka.topic(1);
		this.kafka.send(List.of(row(topic, 0), row(topic, 1), record(topic, "1", "{secret"), row(topic, 2),
				record(topic, null, "{}")));
		try (LookupTable<Row> table = open(topic)) {
			assertThatExceptionOfType(InvalidRowException.class).isThrownBy(() -> table.get(1))
				.withMessageContainingAll(topic, "offset 2")
				.withMessageNotContaining("secret");
			RunResult run = source(topicOf(1, 3)).build()
				.map((row) -> table.get(row.n()).orElseThrow())
				.linkTo(this.memory)
				.onError(ErrorPolicy.skip())
				.execute();
			assertThat(run.skipped()).isOne();
			this.kafka.send(List.of(row(topic, 1)));
			assertThat(table.get(1)).contains(new Row(1));
		}
	}

	@Test
	void aTableInAnotherFormatMakesNoRecordBad() {
		String topic = this.kafka.topic(1);
		this.kafka.send(List.of(record(topic, "1", "<xml/>")));
		try (LookupTable<Row> table = open(topic)) {
			assertThatExceptionOfType(OutageException.class).isThrownBy(source(topicOf(1, 50)).build()
				.map((row) -> table.get(1).orElseThrow())
				.linkTo(this.memory)
				.onError(ErrorPolicy.skip())
				.outageTimeout(Duration.ofMillis(1))::execute);
		}
	}

	@Test
	void binaryKeysAreFoundByTheirBytesOrThroughADeserializerAndNeverSilentlyMissed() {
		String topic = this.kafka.topic(1);
		byte[] key = ByteBuffer.allocate(8).putLong(200).array();
		this.kafka.send(List.of(new ProducerRecord<>(topic, key, bytes(new Row(200).json()))));
		try (LookupTable<Row> raw = open(topic);
				LookupTable<Row> decoded = open(topic, "key.deserializer", LongDeserializer.class)) {
			assertThat(raw.get(key)).contains(new Row(200));
			assertThatExceptionOfType(FatalException.class).isThrownBy(() -> raw.get(200L))
				.withMessageContaining("key.deserializer");
			assertThat(List.of(decoded.get(200L), decoded.get("200"), decoded.get(key)))
				.allSatisfy((found) -> assertThat(found).contains(new Row(200)));
			assertThat(decoded.get(201)).isEmpty();
		}
	}

	@Test
	void aSourceWithoutAGroupIsRefusedByARun() {
		KafkaSource<JsonNode> source = KafkaSource.builder().config(this.kafka.config()).topic("orders").build();
		assertThatExceptionOfType(SluiceException.class).isThrownBy(source.linkTo(Destination.discard())::execute)
			.withMessageContaining("needs a groupId");
	}

	@Test
	void aCallerCannotChangeTheTable() {
		String topic = tableOf(1, 1);
		try (LookupTable<JsonNode> table = LookupTable
			.of(KafkaSource.builder().config(this.kafka.config()).topic(topic).build())) {
			((ObjectNode) table.get(0).orElseThrow()).put("n", 5);
			assertThat(table.get(0).orElseThrow().get("n").asInt()).isZero();
		}
	}

	@Test
	void aTableThatOutgrowsItsBoundFailsEveryLookupAndSkipsNoRecord() {
		String topic = tableOf(1, 0);
		List<ProducerRecord<byte[], byte[]>> churn = new ArrayList<>();
		IntStream.range(0, 1000).forEach((n) -> churn.addAll(List.of(row(topic, n), record(topic, "" + n, null))));
		churn.add(row(topic, 1));
		this.kafka.send(churn);
		try (LookupTable<Row> table = LookupTable.builder(source(topic).build()).maxMemory(10_000).build()) {
			assertThat(table.status().state()).isEqualTo(State.NEW);
			assertThat(table.get(1)).contains(new Row(1));
			this.kafka.send(IntStream.range(0, 200).mapToObj((n) -> row(topic, n)).toList());
			eventually().until(() -> table.status().state() == State.FAILED);
			assertThatExceptionOfType(SluiceException.class)
				.isThrownBy(source(topicOf(1, 9)).build()
					.map((row) -> (row.n() == 1) ? table.get(1).orElseThrow() : row)
					.linkTo(this.memory)
					.onError(ErrorPolicy.skip())::execute)
				.withMessageContainingAll("10000 bytes", "max-memory");
		}
	}

	@Test
	void aMissingTopicIsRefusedUntilItExistsAndAClosedTableForGood() {
		String topic = TestCluster.uniqueName();
		LookupTable<Row> table = open(topic);
		assertThatExceptionOfType(FatalException.class).isThrownBy(() -> table.get(1))
			.withCauseInstanceOf(FatalException.class)
			.withMessageContaining(topic + " does not exist");
		this.kafka.topic(topic, 1, Map.of());
		this.kafka.send(List.of(row(topic, 1)));
		assertThat(table.get(1)).contains(new Row(1));
		table.close();
		assertThatExceptionOfType(FatalException.class).isThrownBy(() -> table.get(1)).withMessageContaining("closed");
		assertThat(Threads.names()).noneMatch((name) -> name.contains(topic));
		assertThatIllegalArgumentException().isThrownBy(() -> LookupTable.of(source(topic).limit(5).build()));
	}

	@Test
	void aBrokerThatIsAwayIsAnOutageAndNeverAMiss() {
		try (TestCluster own = TestCluster.start(Map.of("broker.session.timeout.ms", "8000"))) {
			String topic = own.topic(1);
			own.send(List.of(row(topic, 1)));
			KafkaSource<Row> source = source(topic).config(own.config()).timeout(SHORT_TIMEOUT).build();
			try (LookupTable<Row> table = LookupTable.of(source)) {
				eventually().ignoreException(OutageException.class).until(() -> table.get(1).isPresent());
				own.brokers().get(0).kill();
				assertThatExceptionOfType(OutageException.class).isThrownBy(() -> table.get(2));
				assertThat(table.status().state()).isEqualTo(State.OUTAGE);
				assertThat(table.get(1)).contains(new Row(1));
				own.brokers().get(0).start();
				own.awaitReady();
				own.send(List.of(row(topic, 2)));
				eventually().until(() -> table.status().state() == State.LIVE);
				assertThat(table.get(2)).contains(new Row(2));
			}
		}
	}

	private record RequestCounter(AtomicReference<KafkaMetric> requests) implements MetricsReporter {

		@Override
		public void init(List<KafkaMetric> metrics) {
			metrics.forEach(this::metricChange);
		}

		@Override
		public void metricChange(KafkaMetric metric) {
			if (metric.metricName().name().equals("request-total") && !metric.metricName().group().contains("node")) {
				this.requests.set(metric);
			}
		}

		@Override
		public void metricRemoval(KafkaMetric metric) {
		}

		@Override
		public void configure(Map<String, ?> settings) {
		}

		@Override
		public void close() {
		}

	}

}
