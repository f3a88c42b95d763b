package dev.sluice.kafka;

import java.time.Duration;

import org.junit.jupiter.api.Test;

import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.testing.Row;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A throttle in a group and in Kafka's transactions.
 */
class ThrottledRunTests extends BrokerTests {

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
