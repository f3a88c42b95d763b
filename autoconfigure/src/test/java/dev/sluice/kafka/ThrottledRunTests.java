package dev.sluice.kafka;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.testing.Row;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Throttles in a group and in Kafka's transactions.
 */
class ThrottledRunTests extends BrokerTests {

	@ParameterizedTest
	@ValueSource(ints = { 1, 4 })
	void aRunThatTakesLongerThanItsTransactionTimeoutIsExactlyOnce(int workers) {
		String in = this.kafka.topic(2);
		String out = this.kafka.topic(1);
		this.kafka.send(IntStream.range(0, 160).mapToObj((n) -> record(in, "k" + n % 7, new Row(n).json())).toList());
		source(in).build()
			.throttle(20, Duration.ofSeconds(1))
			.linkTo(destination(out, "transaction.timeout.ms", 6000).transactional(true).build())
			.workers(workers)
			.execute();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 160));
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 4 })
	void aRecordWhoseRowsOutlastTheTransactionTimeoutAndThePollIntervalIsExactlyOnce(int workers) {
		String in = topicOf(1, 3);
		String out = this.kafka.topic(1);
		List<List<Row>> rows = List.of(Row.range(0, 1), Row.range(1, 161), Row.range(161, 162));
		List<Integer> calls = new CopyOnWriteArrayList<>();
		source(in, "max.poll.interval.ms", 6000).build().flatMap((row) -> {
			calls.add(row.n());
			return rows.get(row.n());
		})
			.throttle(20, Duration.ofSeconds(1))
			.linkTo(destination(out, "transaction.timeout.ms", 6000).transactional(true).build())
			.workers(workers)
			.execute();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 162));
		assertThat(calls).containsExactlyInAnyOrder(0, 1, 2);
		assertThat(committed(in)).isEqualTo(3);
	}

	@Test
	void aWaitOfAnHourHoldsUpNoCommitNoRebalanceAndNoStop() {
		String in = topicOf(2, 10);
		String out = this.kafka.topic(1);
		Network network = source(in).build()
			.throttle(1, Duration.ofHours(1))
			.linkTo(destination(out).transactional(true).build())
			.shutdownTimeout(Duration.ofDays(1));
		try (Run first = network.start()) {
			eventually().until(() -> this.kafka.values(out).size() == 1);
			try (Run second = source(in).build().linkTo(this.memory).start()) {
				eventually().until(() -> this.memory.rows().size() >= 4);
				assertThat(second.status().failure()).isNull();
			}
			assertThat(first.status().failure()).isNull();
		}
		source(in).build().linkTo(this.memory).execute();
		assertThat(this.kafka.values(out)).hasSize(1)
			.doesNotContainAnyElementsOf(this.memory.rows().stream().map(Row::json).toList());
		assertThat(this.memory.rows()).hasSize(9).doesNotHaveDuplicates();
	}

}
