package dev.sluice.kafka;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunResult;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Threads;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

class TransactionTests extends BrokerTests {

	private final String out = this.kafka.topic(2);

	private KafkaDestination.Builder<Row> transactional(Object... settings) {
		return destination(this.out, settings).transactional(true);
	}

	@Test
	void aFailedRunLeavesNothingAndTheSameNetworkRunsAgain() {
		String in = topicOf(2, 100);
		AtomicBoolean broken = new AtomicBoolean(true);
		Network network = source(in).build()
			.map((row) -> broken.get() ? failingOn(77).apply(row) : row)
			.linkTo(transactional().build());
		BadRecordException failure = catchThrowableOfType(BadRecordException.class, network::execute);
		assertThat(failure.result().orElseThrow()).extracting(RunResult::written, RunResult::remaining)
			.containsExactly(0L, 100L);
		assertThat(this.kafka.values(this.out)).isEmpty();
		broken.set(false);
		assertThat(network.execute()).extracting(RunResult::written, RunResult::remaining, RunResult::delivery)
			.containsExactly(100L, 0L, Delivery.EXACTLY_ONCE);
		assertThat(this.kafka.values(this.out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 100));
		assertThat(this.kafka.lag(this.group, in)).isZero();
	}

	@Test
	void aBatchSizeCommitsEachBatchByItself() {
		String in = topicOf(1, 100);
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(source(in).build().map(failingOn(77)).linkTo(transactional().batchSize(30).build())::execute);
		assertThat(this.kafka.values(this.out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 60));
		assertThat(committed(in)).isEqualTo(60);
	}

	@Test
	void twoDestinationsOnOneClusterShareTheTransaction() {
		String odd = this.kafka.topic(1);
		RunResult result = source(topicOf(2, 10)).build()
			.linkTo(transactional().build(), (row) -> row.n() % 2 == 0)
			.otherwise(destination(odd, "linger.ms", 1).transactional(true).build())
			.execute();
		assertThat(result.delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		assertThat(this.kafka.values(this.out)).hasSize(5);
		assertThat(this.kafka.values(odd)).hasSize(5);
	}

	@Test
	void acrossClustersWritesAreAtomicAndReadsAtLeastOnce() {
		String in = topicOf(2, 10);
		String archive = TestCluster.other().topic(1);
		RunResult result = source(in).build()
			.linkTo(KafkaDestination.builder(Row.class)
				.config(TestCluster.otherLogin("secret"))
				.topic(archive)
				.transactional(true)
				.build())
			.execute();
		assertThat(result.delivery()).isEqualTo(Delivery.ATOMIC_WRITES);
		assertThat(TestCluster.other().values(archive)).hasSize(10);
		assertThat(this.kafka.lag(this.group, in)).isZero();
	}

	@Test
	void rowsFromMemoryAreWrittenAllOrNothing() {
		Network network = MemorySource.of(Row.range(0, 5000)).map(failingOn(4999)).linkTo(transactional().build());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContaining("row 5000 of memory");
		assertThat(this.kafka.values(this.out)).isEmpty();
	}

	@ParameterizedTest
	@ValueSource(strings = { "consumer", "classic" })
	void overlappingRunsShareTheWorkAndFenceNobody(String protocol) {
		String in = topicOf(6, 1200);
		CountDownLatch begun = new CountDownLatch(1);
		AtomicBoolean shared = new AtomicBoolean();
		Object[] settings = protocol.equals("classic") ? new Object[] { "heartbeat.interval.ms", 200 } : new Object[0];
		KafkaSource<Row> source = source(in, settings).build();
		KafkaDestination<Row> destination = transactional().build();
		Run first = source.map((row) -> {
			begun.countDown();
			Waits.work(shared.get() ? 0 : 50);
			return row;
		}).linkTo(destination).submit();
		Waits.blockOn(begun);
		RunResult second = source.map((row) -> {
			shared.set(true);
			return row;
		}).linkTo(destination).execute();
		assertThat(second.read()).isPositive();
		assertThat(first.await().read() + second.read()).isEqualTo(1200);
		assertThat(this.kafka.values(this.out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 1200));
	}

	@Test
	void aRunThatIsFencedByItsConfiguredIdSaysSo() {
		KafkaDestination<Row> destination = transactional("transactional.id", this.group).build();
		Network fenced = MemorySource.of(Row.range(0, 2)).map((row) -> {
			// After a write, the outer run could fail and interrupt the inner one.
			if (row.n() == 0) {
				MemorySource.of(Row.range(7, 8)).linkTo(destination).execute();
			}
			return row;
		}).linkTo(destination);
		assertThatExceptionOfType(TransactionFencedException.class).isThrownBy(fenced::execute)
			.withMessageContainingAll("fenced", this.group);
		assertThat(this.kafka.values(this.out)).isEqualTo(Row.json(7, 8));
	}

	@Test
	void aTimeoutIsCalledATimeoutAndTheNextRunWorks() {
		String in = topicOf(1, 2);
		KafkaSource<Row> source = source(in).build();
		Network slow = source.map((row) -> {
			if (row.n() == 1) {
				// The record, and then the marker with which the broker aborts it.
				eventually().until(() -> this.kafka.endOffsets(this.out).containsValue(2L));
			}
			return row;
		}).linkTo(transactional("transaction.timeout.ms", 500).build());
		assertThatExceptionOfType(TransactionTimeoutException.class).isThrownBy(slow::execute)
			.withMessageContaining("timed out after 500 ms");
		source.linkTo(transactional().build()).execute();
		assertThat(this.kafka.values(this.out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 2));
	}

	@Test
	void offsetsThatAStrangersTransactionHoldsAreNamedAndNotTakenForAnOutageOfTheBrokers() {
		String in = topicOf(1, 5);
		Network network = source(in).timeout(SHORT_TIMEOUT).build().linkTo(transactional().build());
		try (KafkaProducer<byte[], byte[]> stranger = this.kafka.producer("transactional.id", this.group)) {
			holdOffsets(stranger, in);
			assertThatExceptionOfType(ConnectionLostException.class).isThrownBy(network::execute)
				.withMessageContainingAll("an open transaction", this.group, in + "-0");
			stranger.abortTransaction();
		}
		assertThat(network.execute().written()).isEqualTo(5);
	}

	@Test
	void whatRemainsIsExactWhileAnotherMembersOffsetsAreInATransaction() {
		String in = topicOf(2, 0);
		try (Run other = source(in).build().linkTo(this.memory).start();
				KafkaProducer<byte[], byte[]> stranger = this.kafka.producer("transactional.id", this.group)) {
			eventually().until(() -> this.kafka.committed(this.group).size() == 2);
			other.pause();
			eventually().until(() -> {
				this.kafka.write(in, Row.json(0, 10));
				return this.kafka.lag(this.group, in) >= 30;
			});
			long lag = this.kafka.lag(this.group, in);
			RunResult result = source(in).limit(1).build().map((row) -> {
				holdOffsets(stranger, in);
				return row;
			}).linkTo(Destination.discard()).execute();
			stranger.abortTransaction();
			assertThat(result.remaining()).isLessThan(lag);
			// The admin client leaves out offsets until the abort's marker is written.
			eventually().until(() -> this.kafka.lag(this.group, in) == result.remaining());
		}
	}

	@SuppressWarnings("removal") // Nothing else stands for a producer that is no member.
	private void holdOffsets(KafkaProducer<byte[], byte[]> producer, String topic) {
		producer.initTransactions();
		producer.beginTransaction();
		producer.sendOffsetsToTransaction(
				this.kafka.partitions(topic)
					.stream()
					.collect(Collectors.toMap((each) -> each, (each) -> new OffsetAndMetadata(3))),
				new ConsumerGroupMetadata(this.group));
	}

	@Test
	void aCancelledRunAbortsItsTransaction() {
		String in = topicOf(1, 1000);
		Run run = source(in).build().map((row) -> {
			Waits.work(100);
			return row;
		}).linkTo(transactional().build()).submit();
		eventually().until(() -> run.status().result().written() > 0);
		run.close();
		assertThatExceptionOfType(RunCancelledException.class).isThrownBy(run::await);
		assertThat(this.kafka.values(this.out)).isEmpty();
		assertThat(committed(in)).isZero();
	}

	@Test
	void aStreamCommitsAsItGoes() {
		String in = topicOf(2, 500);
		try (Run run = source(in).build().linkTo(transactional().build()).start()) {
			eventually().until(() -> this.kafka.lag(this.group, in) == 0);
			this.kafka.write(in, Row.json(500, 510));
			eventually().until(() -> this.kafka.lag(this.group, in) == 0);
			assertThat(this.kafka.values(this.out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 510));
			assertThat(run.status().result().delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		}
	}

	@Test
	void aGroupThatIsDeletedOnPurposeStartsAfreshAlthoughItsPositionIsStored() {
		String in = topicOf(1, 5);
		Network network = source(in).build().linkTo(transactional().build());
		network.execute();
		assertThat(this.kafka.read("sluice-positions"))
			.filteredOn((record) -> TestCluster.text(record.key()).contains(this.group))
			.last()
			.satisfies((record) -> assertThat(TestCluster.text(record.value())).contains("\"5@"));
		eventually().ignoreExceptions()
			.until(() -> TestCluster.get(this.kafka.admin().deleteConsumerGroups(List.of(this.group)).all()) == null);
		assertThat(network.execute().read()).isEqualTo(5);
	}

	@Test
	void noThreadOutlivesARun() {
		String in = topicOf(1, 5);
		source(in).name(this.group)
			.build()
			.map(failingOn(2))
			.linkTo(transactional().build(), (row) -> row.n() > 2)
			.otherwise(destination(this.kafka.topic(1)).build())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(Threads.names()).noneMatch((name) -> name.matches("sluice-" + this.group + "-(flush|admin)-.*"));
	}

}
