package dev.sluice.kafka;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.SideBySide;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;
import dev.sluice.testing.Waits;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Behaviour that shows only after a minute or so.
 */
@Execution(ExecutionMode.CONCURRENT)
class LongWaitTests {

	private static final Duration RETENTION = Duration.ofMinutes(1);

	private static final TestCluster kafka = TestCluster.other();

	@TestFactory
	@Execution(ExecutionMode.SAME_THREAD)
	Stream<DynamicTest> longWaits() {
		SideBySide waits = new SideBySide();
		waits.start("an idle stream into a plain topic keeps its offsets alive",
				() -> idleStream((topic) -> destination(topic).build(), false));
		waits.start("an idle stream into a transactional topic keeps its offsets alive",
				() -> idleStream((topic) -> destination(topic).transactional(true).build(), false));
		waits.start("an idle stream into a table keeps its offsets alive", () -> idleStream((topic) -> table(), false));
		waits.start("a group that is deleted after its stream was idle starts afresh",
				() -> idleStream((topic) -> destination(topic).transactional(true).build(), true));
		waits.start("a transactional run goes on after its group has expired", LongWaitTests::expiredGroup);
		waits.start("a run under a producer quota slows down and finishes", LongWaitTests::quota);
		waits.start("a dead member with a long session never makes a run succeed", LongWaitTests::deadClassicMember);
		return waits.tests();
	}

	private static void idleStream(Function<String, Destination<Row>> destination, boolean deleteGroup) {
		String in = topicOfTen(2);
		Network network = source(in).build().linkTo(destination.apply(kafka.topic(1)));
		try (Run run = network.start()) {
			eventually().until(() -> kafka.lag(in, in) == 0);
			Waits.work(RETENTION.plusSeconds(2).toMillis());
			assertThat(run.status().state()).isEqualTo(RunStatus.State.RUNNING);
		}
		eventually().during(Duration.ofSeconds(2)).atMost(Duration.ofSeconds(20)).until(() -> kafka.lag(in, in) == 0);
		if (deleteGroup) {
			TestCluster.get(kafka.admin().deleteConsumerGroups(List.of(in)).all());
		}
		assertThat(network.execute().read()).isEqualTo(deleteGroup ? 10 : 0);
	}

	private static void expiredGroup() {
		String in = topicOfTen(2);
		String out = kafka.topic(1);
		Network network = source(in).build().linkTo(destination(out).transactional(true).build());
		network.execute();
		// An aborted transaction must leave no position behind.
		kafka.write(in, Row.json(10, 14));
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(source(in).build()
			.map(BrokerTests.failingOn(13))
			.linkTo(destination(out).transactional(true).build())::execute);
		eventually().pollInterval(Duration.ofSeconds(1)).until(() -> kafka.committed(in).isEmpty());

		network.execute();
		assertThat(kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 14));
	}

	private static void quota() {
		String out = kafka.topic(3);
		TestCluster.get(kafka.admin()
			.alterClientQuotas(
					List.of(new ClientQuotaAlteration(new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, out)),
							List.of(new ClientQuotaAlteration.Op("producer_byte_rate", 100_000.0)))))
			.all());
		// Sending takes about 45 seconds, and a batch may wait for 25.
		MemorySource.of(Collections.nCopies(4500, new byte[1000]))
			.linkTo(KafkaDestination.builder(byte[].class)
				.config(kafka.config("client.id", out, "delivery.timeout.ms", 25_000, "request.timeout.ms", 20_000))
				.topic(out)
				.build())
			.execute();
		assertThat(kafka.read(out)).hasSize(4500);
	}

	private static void deadClassicMember() {
		String in = topicOfTen(2);
		// A static member stays in its group when it closes, as a killed one does.
		Map<String, Object> holder = kafka.config("group.instance.id", "dead", "session.timeout.ms", 300_000,
				"heartbeat.interval.ms", 200);
		Run idle = source(in).config(holder).build().linkTo(Destination.<Row>discard()).start();
		eventually().until(() -> kafka.lag(in, in) == 0);
		idle.pause();
		eventually().during(Duration.ofSeconds(1)).until(() -> idle.status().state() == RunStatus.State.PAUSED);
		kafka.write(in, Row.json(10, 20));
		Run run = source(in).config(Map.of("group.protocol", "classic"))
			.groupTimeout(Duration.ofSeconds(61))
			.build()
			.linkTo(Destination.<Row>discard())
			.submit();
		eventually().until(() -> run.status().result().read() == 5);
		idle.close();
		assertThatExceptionOfType(GroupTimeoutException.class).isThrownBy(run::await)
			.withMessageContaining("session.timeout.ms");
	}

	private static String topicOfTen(int partitions) {
		String topic = kafka.topic(partitions);
		kafka.write(topic, Row.json(0, 10));
		return topic;
	}

	private static KafkaSource.Builder<Row> source(String topic) {
		return KafkaSource.builder(Row.class).config(kafka.config()).topic(topic).groupId(topic);
	}

	private static KafkaDestination.Builder<Row> destination(String topic) {
		return KafkaDestination.builder(Row.class).config(kafka.config()).topic(topic);
	}

	private static Destination<Row> table() {
		TestDatabase database = TestDatabase.h2("mem:");
		database.jdbc().execute("create table numbers (n integer primary key)");
		return JdbcDestination.<Row>builder(database.dataSource()).sql("insert into numbers values (:n)").build();
	}

}
