package dev.sluice.kafka;

import java.util.Map;
import java.util.concurrent.CountDownLatch;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Topics that are deleted, recreated or extended.
 */
class TopicChangeTests extends BrokerTests {

	private final CountDownLatch reached = new CountDownLatch(1);

	private final CountDownLatch release = new CountDownLatch(1);

	private Row holdingBack(Row row) {
		this.reached.countDown();
		Waits.blockOn(this.release);
		return row;
	}

	@ParameterizedTest
	@CsvSource({ "consumer,false", "consumer,true", "classic,false", "classic,true" })
	void anInputThatIsRecreatedUnderAStreamIsAGap(String protocol, boolean transactional) {
		String in = topicOf(1, 20);
		String out = this.kafka.topic(1);
		Run run = source(in, "group.protocol", protocol).build()
			.map(this::holdingBack)
			.linkTo(destination(out).transactional(transactional).build())
			.buffer(5, 1000)
			.start();
		Waits.blockOn(this.reached);
		this.kafka.recreateTopic(in, 1);
		this.kafka.write(in, Row.json(1000, 1100));
		this.release.countDown();
		assertThatExceptionOfType(OffsetGapException.class).isThrownBy(run::await)
			.withMessageContainingAll(in, "recreated");
		assertThat(this.kafka.values(out)).isSubsetOf(Row.json(0, 20));
		assertThat(committed(in)).isZero();
		source(in).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(1000, 1100));
	}

	@Test
	void aStreamThatSkipsGapsReadsAllOfTheNewTopic() {
		String in = topicOf(1, 0);
		try (Run run = source(in, "auto.offset.reset", "latest").skipGaps(true).build().linkTo(this.memory).start()) {
			eventually().until(() -> !this.kafka.committed(this.group).isEmpty());
			this.kafka.write(in, Row.json(0, 5));
			eventually().until(() -> committed(in) == 5);
			this.kafka.recreateTopic(in, 1);
			this.kafka.write(in, Row.json(5, 20));
			eventually().until(() -> run.status().state().hasEnded() || this.memory.rows().contains(new Row(19)));
		}
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 20));
	}

	@Test
	void anOffsetThatWasCommittedForAnEarlierTopicIsAGap() {
		String in = topicOf(1, 5);
		source(in).build().linkTo(Destination.discard()).execute();
		Map<TopicPartition, OffsetAndMetadata> old = TestCluster
			.get(this.kafka.admin().listConsumerGroupOffsets(this.group).partitionsToOffsetAndMetadata());
		this.kafka.recreateTopic(in, 1);
		this.kafka.write(in, Row.json(0, 10));
		eventually().until(() -> this.kafka.committed(this.group).isEmpty());
		eventually().ignoreExceptions()
			.until(() -> TestCluster.get(this.kafka.admin().alterConsumerGroupOffsets(this.group, old).all()) == null);
		assertThatExceptionOfType(OffsetGapException.class).isThrownBy(source(in).build().linkTo(this.memory)::execute)
			.withMessageContaining("recreated");
		source(in).skipGaps(true).build().linkTo(this.memory).execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 10));
	}

	@Test
	void aTransactionalRunReadsAllOfATopicThatWasRecreatedSinceItsLastRun() {
		String in = topicOf(1, 5);
		Network network = source(in, "auto.offset.reset", "latest").build()
			.linkTo(destination(this.kafka.topic(1)).transactional(true).build());
		assertThat(network.execute().read()).isZero();
		this.kafka.recreateTopic(in, 1);
		this.kafka.write(in, Row.json(0, 10));
		eventually().until(() -> this.kafka.committed(this.group).isEmpty());
		assertThat(network.execute().read()).isEqualTo(10);
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void anInputThatIsDeletedDuringARunIsNamed(boolean transactional) {
		String in = topicOf(1, 20);
		Run run = source(in).timeout(SHORT_TIMEOUT)
			.build()
			.map(this::holdingBack)
			.linkTo(destination(this.kafka.topic(1), "max.block.ms", SHORT_TIMEOUT.toMillis())
				.transactional(transactional)
				.build())
			.submit();
		Waits.blockOn(this.reached);
		this.kafka.deleteTopic(in);
		eventually().until(() -> !TestCluster.get(this.kafka.admin().listTopics().names()).contains(in));
		this.release.countDown();
		assertThatExceptionOfType(MissingTopicException.class).isThrownBy(run::await)
			.withMessageContainingAll(in, "deleted during the run");
	}

	@ParameterizedTest
	@CsvSource({ "false,1,fewer partitions", "true,1,fewer partitions", "false,0,deleted during the run" })
	void anOutputThatLosesPartitionsDuringARunIsNamed(boolean transactional, int partitions, String cause) {
		String out = this.kafka.topic(8);
		Run run = source(topicOf(1, 50)).build()
			.map(this::holdingBack)
			.linkTo(destination(out, "delivery.timeout.ms", 10_000, "request.timeout.ms", 9000).key(Row::n)
				.transactional(transactional)
				.build())
			.submit();
		Waits.blockOn(this.reached);
		this.kafka.deleteTopic(out);
		if (partitions > 0) {
			this.kafka.topic(out, partitions, Map.of());
		}
		this.release.countDown();
		assertThatExceptionOfType(SluiceException.class).isThrownBy(run::await).withMessageContainingAll(out, cause);
	}

	@ParameterizedTest
	@ValueSource(strings = { "consumer", "classic" })
	void partitionsThatAreAddedUnderAStreamStartAtTheirBeginning(String protocol) {
		String in = topicOf(1, 7);
		try (Run run = source(in, "auto.offset.reset", "latest", "group.protocol", protocol, "metadata.max.age.ms",
				1000)
			.build()
			.linkTo(this.memory)
			.start()) {
			eventually().until(() -> committed(in) == 7);
			addPartitions(in, 4);
			this.kafka.write(in, Row.json(100, 200));
			eventually().until(() -> run.status().state().hasEnded() || this.kafka.lag(this.group, in) == 0);
		}
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(100, 200));
	}

	@Test
	void aNewGroupFixesItsStartEvenIfItsFirstRunFails() {
		String in = topicOf(2, 10);
		KafkaSource<Row> source = source(in, "auto.offset.reset", "latest").build();
		Run failing = source.map(failingOn(10, 11))
			.linkTo(destination(this.kafka.topic(1)).transactional(true).build())
			.start();
		eventually().until(() -> this.kafka.committed(this.group).size() == 2);
		this.kafka.write(in, Row.json(10, 12));
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(failing::await);
		addPartitions(in, 3);
		this.kafka.write(in, Row.json(12, 18));
		source.linkTo(this.memory).execute();
		assertThat(this.memory.rows()).containsExactlyInAnyOrderElementsOf(Row.range(10, 18));
	}

	private void addPartitions(String topic, int total) {
		TestCluster.get(this.kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(total))).all());
		eventually().ignoreExceptions().until(() -> this.kafka.endOffsets(topic).size() == total);
	}

}
