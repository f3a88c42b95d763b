package dev.sluice.kafka;

import java.util.Map;

import org.junit.jupiter.api.Test;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class TopicPatternTests extends BrokerTests {

	private final String prefix = TestCluster.uniqueName();

	private KafkaSource<Row> matching() {
		return KafkaSource.builder(Row.class)
			.config(this.kafka.config("metadata.max.age.ms", 300))
			.topicPattern(this.prefix + ".*")
			.groupId(this.group)
			.build();
	}

	private String topic(String suffix, int from, int to) {
		String topic = this.kafka.topic(this.prefix + suffix, 2, Map.of());
		this.kafka.write(topic, Row.json(from, to));
		return topic;
	}

	@Test
	void aPatternNeverMatchesTheOutputOrTheDeadLettersAndItsLettersCanBeReplayed() {
		topic("-eu", 0, 5);
		topic("-us", 5, 10);
		String out = topic("-all", 0, 0);
		KafkaDestination<Row> all = destination(out).transactional(true).build();
		Network network = matching().map(failingOn(2, 7)).linkTo(all).onError(ErrorPolicy.deadLetter());
		assertThat(network.dryRun().read()).isEqualTo(10);
		assertThat(network.execute().deadLettered()).isEqualTo(2);
		assertThat(network.execute().read()).isZero();
		assertThat(network.deadLetters()).extracting((letter) -> letter.origin().topic())
			.containsExactlyInAnyOrder(this.prefix + "-eu", this.prefix + "-us");
		matching().linkTo(all).replay();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 10));
	}

	@Test
	void theDeadLettersOfOthersMatchOnlyAPatternThatAsksForThem() {
		topic("-dlt", 0, 5);
		KafkaSource.Builder<Row> source = matching().toBuilder();
		assertThat(source.topicPattern(this.prefix + "-.*").build().linkTo(this.memory).execute().read()).isZero();
		assertThat(source.topicPattern(this.prefix + ".*-dlt").build().linkTo(this.memory).execute().read())
			.isEqualTo(5);
	}

	@Test
	void aNamedDeadLetterTopicDoesNotMatchEither() {
		topic("-eu", 0, 5);
		Network network = matching().map(failingOn(2))
			.linkTo(this.memory)
			.onError(ErrorPolicy.deadLetter(this.prefix + "-bad"));
		network.execute();
		assertThat(network.execute().read()).isZero();
		assertThat(network.deadLetters()).hasSize(1);
	}

	@Test
	void aStreamWaitsForItsFirstTopicFindsNewOnesAndOutlivesDeletedOnes() {
		assertThat(matching().linkTo(this.memory).execute().read()).isZero();
		try (Run stream = matching().linkTo(this.memory).start()) {
			String first = topic("-eu", 0, 5);
			eventually().until(() -> this.memory.rows().size() == 5);
			String second = topic("-us", 5, 10);
			eventually().until(() -> this.kafka.lag(this.group, first) + this.kafka.lag(this.group, second) == 0);
			this.kafka.deleteTopic(first);
			topic("-asia", 10, 15);
			eventually().until(() -> this.memory.rows().containsAll(Row.range(0, 15)));
			assertThat(stream.status().state().hasEnded()).isFalse();
		}
	}

	@Test
	void aCopyToAnotherClusterMayKeepItsTopicsName() {
		String topic = topic("-eu", 0, 5);
		TestCluster other = TestCluster.other();
		other.topic(topic, 1, Map.of());
		matching().linkTo(KafkaDestination.builder(Row.class).config(other.config()).topic(topic).build()).execute();
		assertThat(other.values(topic)).hasSize(5);
	}

	@Test
	void aRowThatNamesAMatchingTopicIsRefused() {
		String topic = topic("-eu", 0, 1);
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(matching().mapMessage((message) -> message.withHeader("to", topic))
				.linkTo(destination(topic).topicFromHeader("to").build())::execute)
			.withMessageContaining("matches the source's pattern");
	}

}
