package dev.sluice.kafka;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.flow.Destination;
import dev.sluice.testing.Row;
import dev.sluice.testing.SideBySide;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs that take longer than Kafka's poll interval and transaction timeout.
 */
class SlowRunTests extends BrokerTests {

	/** Long enough that a busy machine alone never breaks it. */
	private static final int TIMEOUT_MILLIS = 20_000;

	/** The throttle lets these through in 32 seconds. */
	private static final int ROWS = 160;

	private static final int ROWS_A_SECOND = 5;

	@TestFactory
	@Execution(ExecutionMode.SAME_THREAD)
	Stream<DynamicTest> slowRuns() {
		SideBySide runs = new SideBySide();
		for (String protocol : List.of("consumer", "classic")) {
			runs.start("a slow sink finishes once under the protocol " + protocol, () -> slowSink(protocol));
		}
		for (int workers : List.of(1, 4)) {
			runs.start("a throttled run is exactly once with " + workers + " workers", () -> throttledRun(workers));
			runs.start("a throttled record of many rows is exactly once with " + workers + " workers",
					() -> throttledRecord(workers));
		}
		return runs.tests();
	}

	private void slowSink(String protocol) {
		String topic = topicOf(2, 20);
		List<Row> written = new CopyOnWriteArrayList<>();
		impatientSource(topic).config(this.kafka.config("group.protocol", protocol))
			.build()
			.linkTo(Destination.<Row>ofBatches(20, Duration.ofMinutes(1), (rows) -> {
				Waits.work(TIMEOUT_MILLIS * 3 / 2);
				written.addAll(rows);
			}))
			.execute();
		assertThat(written).containsExactlyInAnyOrderElementsOf(Row.range(0, 20));
		assertThat(this.kafka.lag(topic, topic)).isZero();
	}

	private void throttledRun(int workers) {
		String in = this.kafka.topic(2);
		String out = this.kafka.topic(1);
		this.kafka.send(IntStream.range(0, ROWS).mapToObj((n) -> record(in, "k" + n % 7, new Row(n).json())).toList());
		impatientSource(in).build()
			.throttle(ROWS_A_SECOND, Duration.ofSeconds(1))
			.linkTo(impatientDestination(out))
			.workers(workers)
			.execute();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, ROWS));
	}

	private void throttledRecord(int workers) {
		String in = topicOf(1, 3);
		String out = this.kafka.topic(1);
		List<List<Row>> rows = List.of(Row.range(0, 1), Row.range(1, ROWS + 1), Row.range(ROWS + 1, ROWS + 2));
		List<Integer> calls = new CopyOnWriteArrayList<>();
		impatientSource(in).build().flatMap((row) -> {
			calls.add(row.n());
			return rows.get(row.n());
		}).throttle(ROWS_A_SECOND, Duration.ofSeconds(1)).linkTo(impatientDestination(out)).workers(workers).execute();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, ROWS + 2));
		assertThat(calls).containsExactlyInAnyOrder(0, 1, 2);
		assertThat(this.kafka.lag(in, in)).isZero();
	}

	/** Its group has the topic's name. */
	private KafkaSource.Builder<Row> impatientSource(String topic) {
		return source(topic, "max.poll.interval.ms", TIMEOUT_MILLIS).groupId(topic);
	}

	private KafkaDestination<Row> impatientDestination(String topic) {
		return destination(topic, "transaction.timeout.ms", TIMEOUT_MILLIS).transactional(true).build();
	}

}
